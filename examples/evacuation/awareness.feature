Feature: Noticing danger
  As someone in the fire's path,
  I want to take every sign of danger seriously,
  so that I act while there is still time.

  Scenario: the sight of fire is alarming
    When it sees fire
    Then immediately it believes anxiety is greater than 0.5

  Scenario: a warning is never forgotten
    Given it believes hasPhone is true
    When it sees warning
    Then it always believes isWarned is true

  Scenario: past the final threshold, a resident decides what to do
    Given agent is type Resident
    When it believes finalThresholdReached is true
    Then it eventually believes current_goal is GoalFinalResponse
