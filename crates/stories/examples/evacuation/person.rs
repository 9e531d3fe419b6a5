//! One person: errands until the danger shows, then dependents, then flight or defence.

use playproof_core::random::Random;

/// Each sign of danger, and how many tenths of anxiety it adds.
const SIGNS: [(&str, usize); 4] = [("smoke", 1), ("embers", 2), ("fire", 6), ("warning", 3)];

/// What a person does at their next turn.
#[derive(Clone, Copy)]
enum Next {
    Wake,
    Errand,
    Arrive(&'static str),
    Watch,
    Decide,
    Drive,
    Detour,
}

pub struct Person {
    pub kind: &'static str,
    /// The details of the records that aren't written yet.
    pub said: Vec<String>,
    random: Random,
    next: Next,
    /// When the fire comes near enough to notice.
    danger_at: i64,
    has_phone: bool,
    has_dependents: bool,
    is_careless: bool,
    /// In tenths.
    anxiety: usize,
    thresholds: [usize; 2],
    has_responded: bool,
}

impl Person {
    pub fn new(mut random: Random, fire_at: i64, careless: f64) -> Self {
        let is_resident = random.fraction() < 0.8;
        let initial = 1 + random.below(4);
        Self {
            kind: if is_resident { "Resident" } else { "Visitor" },
            said: Vec::new(),
            next: Next::Wake,
            danger_at: fire_at + random.below(1800) as i64,
            has_phone: random.fraction() < 0.9,
            has_dependents: is_resident && random.fraction() < 0.4,
            is_careless: random.fraction() < careless,
            anxiety: 0,
            thresholds: [initial, initial + 2 + random.below(8)],
            has_responded: false,
            random,
        }
    }

    /// Takes a turn, and gives the step of the next if there is one.
    pub fn live(&mut self, step: i64) -> Option<i64> {
        let (next, longest_wait) = match self.next {
            Next::Wake => self.wake(),
            Next::Errand if step < self.danger_at => self.run_errand(),
            Next::Errand | Next::Watch => self.watch(),
            Next::Arrive(place) => self.arrive(place)?,
            Next::Decide => self.decide()?,
            Next::Drive if self.random.fraction() < 0.3 => {
                self.said.push("saw roadblock @@".into());
                self.believe("isStuck", true);
                (Next::Detour, if self.is_careless { 900 } else { 120 })
            }
            Next::Drive => self.arrive("Shelter")?,
            Next::Detour => {
                self.choose("GoalGoto", &[("PlanGoto", false), ("PlanDetour", true)]);
                self.believe("isStuck", false);
                (Next::Drive, 600)
            }
        };
        self.next = next;
        Some(step + 1 + self.random.below(longest_wait) as i64)
    }

    fn wake(&mut self) -> (Next, usize) {
        let [x, y] = [(); 2].map(|()| self.random.below(9000));
        self.said.push(format!("believes home=(, coords={x}.0,{y}.0) #LocationHome @@"));
        self.said.push(format!("believes hasDependents={} #HasDependents @@", self.has_dependents));
        self.believe("hasPhone", self.has_phone);
        self.believe("initialThreshold", self.thresholds[0] as f64 / 10.0);
        self.believe("finalThreshold", self.thresholds[1] as f64 / 10.0);
        for name in
            ["initialThresholdReached", "finalThresholdReached", "isWarned", "dependentsAboard"]
        {
            self.believe(name, "null");
        }
        self.believe("anxiety", "0.0");
        self.believe("isDriving", false);
        self.believe("status", "at:Home");
        (Next::Errand, 900)
    }

    fn run_errand(&mut self) -> (Next, usize) {
        let place = ["Home", "Work", "Shops", "Beach"][self.random.below(4)];
        self.choose("GoalRoutine", &[("PlanRest", false), ("PlanErrand", true)]);
        self.set_off(place);
        (Next::Arrive(place), 600)
    }

    fn arrive(&mut self, place: &str) -> Option<(Next, usize)> {
        if self.random.fraction() < 0.3 {
            self.said.push("saw traffic @@".into());
        }
        self.said.push("stopped driving @@".into());
        self.believe("isDriving", false);
        self.believe("status", format!("at:{place}"));
        self.said.push(format!("started activity {place} @@"));
        if place == "DependentsPlace" && !self.is_careless {
            self.believe("dependentsAboard", true);
        }
        (place != "Shelter")
            .then(|| if self.has_responded { self.wait_or_decide() } else { (Next::Errand, 900) })
    }

    fn watch(&mut self) -> (Next, usize) {
        let (sign, impact) = SIGNS[self.random.below(if self.has_phone { 4 } else { 3 })];
        let before = self.anxiety;
        self.anxiety += impact;
        self.said.push(format!("saw {sign} @@"));
        self.believe("anxiety", self.anxiety as f64 / 10.0);
        if sign == "warning" {
            self.believe("isWarned", true);
        }
        for (name, threshold) in
            ["initialThresholdReached", "finalThresholdReached"].into_iter().zip(self.thresholds)
        {
            if before < threshold && threshold <= self.anxiety {
                self.believe(name, true);
            }
        }
        if !self.has_responded && self.anxiety >= self.thresholds[0] {
            self.has_responded = true;
            let plans = [("PlanFetchDependents", self.has_dependents), ("PlanWaitAndSee", true)];
            if self.choose("GoalInitialResponse", &plans) == "PlanFetchDependents" {
                self.set_off("DependentsPlace");
                return (Next::Arrive("DependentsPlace"), 600);
            }
        }
        self.wait_or_decide()
    }

    fn wait_or_decide(&self) -> (Next, usize) {
        (if self.anxiety >= self.thresholds[1] { Next::Decide } else { Next::Watch }, 300)
    }

    fn decide(&mut self) -> Option<(Next, usize)> {
        let may_stay = self.kind == "Resident" && (!self.has_dependents || self.is_careless);
        let stays = may_stay && self.random.fraction() < if self.is_careless { 0.5 } else { 0.15 };
        self.choose("GoalFinalResponse", &[("PlanStayAndDefend", stays), ("PlanLeaveNow", true)]);
        (!stays).then(|| {
            self.set_off("Shelter");
            (Next::Drive, 600)
        })
    }

    fn set_off(&mut self, place: &str) {
        self.said.push(format!("started driving to {place} @@"));
        self.believe("status", format!("to:{place}"));
        self.believe("isDriving", true);
    }

    /// Takes the first applicable plan.
    fn choose(&mut self, goal: &str, plans: &[(&'static str, bool)]) -> &'static str {
        for (plan, applies) in plans {
            let not = if *applies { "" } else { "not " };
            self.said.push(format!("thinks {goal}~>{plan} is {not}applicable"));
        }
        let (plan, _) = plans.iter().find(|(_, applies)| *applies).expect("the last plan applies");
        self.said.push(format!("will do #{goal}~>{plan}"));
        plan
    }

    fn believe(&mut self, name: &str, value: impl std::fmt::Display) {
        self.said.push(format!("believes {name}={value} @@"));
    }
}
