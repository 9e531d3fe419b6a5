Feature: Getting out
  As someone who has decided to leave,
  I want to reach the shelter and stay there,
  so that the fire can't reach me.

  Scenario: whoever leaves arrives
    When it believes current_plan is PlanLeaveNow
    Then it eventually is at the shelter

  Scenario: a blocked road leads to a detour within two minutes
    Given it believes isDriving is true
    When it sees roadblock
    Then within 120 steps it believes current_plan is PlanDetour

  Scenario: nobody drives off again
    When it is at the shelter
    Then it always is at the shelter
    But it never believes isDriving is true
