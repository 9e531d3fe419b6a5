@family
Feature: Looking after dependents
  As a resident with dependents,
  I want to fetch them before anything else,
  so that we leave together.

  Background:
    Given agent is type Resident
    And it believes hasDependents is true

  Scenario: the first response is to go to them
    When it believes current_goal is GoalInitialResponse
    Then eventually it believes status is to:DependentsPlace

  Scenario: they are picked up on arrival
    When it believes status is at:DependentsPlace
    Then immediately it believes dependentsAboard is true

  Scenario: nobody with dependents stays to defend the house
    When it believes current_goal is GoalInitialResponse
    Then it never believes current_plan is PlanStayAndDefend
