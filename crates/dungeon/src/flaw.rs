//! The planted faults. Each is a condition beside the rule that it breaks.

/// In the order of the `fault` parameter, which users' files rely on: add new ones at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    None,
    MonstersHitDiagonally,
    DrinkingNothingLogsAnError,
    HealingPassesTheMaximum,
    FullBagTakesPotions,
    RageOutlastsItsTime,
    HollowWall,
    StickyCorner,
    EmptyHandedPrayerCrashes,
    RefusedScrollVanishes,
    FourthKillPaysNothing,
    LastBlowIsSurvived,
    AnyScrollCleansesDeepShrines,
    DeepOuterWallIsOpen,
    GoingBackLosesScore,
}

impl Flaw {
    pub const ALL: [Self; 15] = [
        Self::None,
        Self::MonstersHitDiagonally,
        Self::DrinkingNothingLogsAnError,
        Self::HealingPassesTheMaximum,
        Self::FullBagTakesPotions,
        Self::RageOutlastsItsTime,
        Self::HollowWall,
        Self::StickyCorner,
        Self::EmptyHandedPrayerCrashes,
        Self::RefusedScrollVanishes,
        Self::FourthKillPaysNothing,
        Self::LastBlowIsSurvived,
        Self::AnyScrollCleansesDeepShrines,
        Self::DeepOuterWallIsOpen,
        Self::GoingBackLosesScore,
    ];
}
