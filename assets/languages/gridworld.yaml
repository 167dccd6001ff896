# The language and the three starts of "Mutation Without Variation" (Table 1, Appendix B.1).
name: gridworld
about: The program steers an agent that walks on a grid.
root: Statement
maxDepth: 4

primitives:
  IF:
    {
      type: Statement,
      args: [Condition, Statement, Statement],
      about: "runs the first statement if the condition holds, else the second",
    }
  WHILE:
    {
      type: Statement,
      args: [Condition, Statement],
      about: "repeats while the condition holds, a bounded number of times",
    }
  PROGN: { type: Statement, args: [Statement, Statement], about: runs both in order }
  MOVE_FORWARD: { type: Statement, skeleton: ACTION }
  TURN_LEFT: { type: Statement, skeleton: ACTION }
  TURN_RIGHT: { type: Statement, skeleton: ACTION }
  NO_OP: { type: Statement, skeleton: ACTION, about: does nothing }

  AND: { type: Condition, args: [Condition, Condition], skeleton: BOOL }
  OR: { type: Condition, args: [Condition, Condition], skeleton: BOOL }
  NOT: { type: Condition, args: [Condition], skeleton: BOOL }
  IS_WALL: { type: Condition, args: [Direction], skeleton: PRED }
  IS_EMPTY: { type: Condition, args: [Direction], skeleton: PRED }
  IS_HAZARD: { type: Condition, args: [Direction], skeleton: PRED }
  IS_RESOURCE: { type: Condition, args: [Direction], skeleton: PRED }

  FORWARD: { type: Direction, skeleton: DIR }
  LEFT: { type: Direction, skeleton: DIR }
  RIGHT: { type: Direction, skeleton: DIR }

requireOneOf: [MOVE_FORWARD, TURN_LEFT, TURN_RIGHT]

starts:
  small: MOVE_FORWARD
  medium: |
    WHILE(IS_EMPTY(LEFT),
      PROGN(
        PROGN(PROGN(MOVE_FORWARD, TURN_LEFT), TURN_LEFT),
        IF(AND(IS_RESOURCE(LEFT), IS_WALL(RIGHT)),
          WHILE(IS_EMPTY(FORWARD), TURN_LEFT),
          IF(IS_EMPTY(FORWARD), TURN_RIGHT, MOVE_FORWARD))))
  large: |
    PROGN(
      IF(OR(OR(IS_HAZARD(RIGHT), IS_WALL(LEFT)), AND(IS_EMPTY(RIGHT), IS_HAZARD(LEFT))),
        IF(OR(IS_HAZARD(RIGHT), IS_HAZARD(FORWARD)),
          WHILE(IS_HAZARD(LEFT), NO_OP),
          IF(IS_HAZARD(LEFT), MOVE_FORWARD, TURN_RIGHT)),
        PROGN(PROGN(TURN_RIGHT, TURN_LEFT), PROGN(TURN_LEFT, TURN_RIGHT))),
      IF(AND(OR(IS_RESOURCE(FORWARD), IS_EMPTY(FORWARD)), OR(IS_EMPTY(RIGHT), IS_WALL(RIGHT))),
        PROGN(PROGN(NO_OP, TURN_LEFT), TURN_LEFT),
        PROGN(IF(IS_RESOURCE(RIGHT), MOVE_FORWARD, TURN_RIGHT),
          IF(IS_WALL(RIGHT), MOVE_FORWARD, MOVE_FORWARD))))
