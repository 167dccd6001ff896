# Try it: ramify chain --language examples/languages/thermostat.yaml --start simple
name: thermostat
about: The program decides what a room's heating does. Temperatures are in degrees Celsius.
root: Action
maxDepth: 4

primitives:
  IF: { type: Action, args: [Test, Action, Action], about: "the first action if the test holds, else the second" }
  HEAT: { type: Action, skeleton: SET }
  COOL: { type: Action, skeleton: SET }
  IDLE: { type: Action, skeleton: SET }

  BELOW: { type: Test, args: [Degrees, Degrees], about: the first is lower than the second }
  BOTH: { type: Test, args: [Test, Test] }
  OCCUPIED: { type: Test, about: someone is in the room }

  MEAN: { type: Degrees, args: [Degrees, Degrees] }
  INSIDE: { type: Degrees, skeleton: SENSOR }
  OUTSIDE: { type: Degrees, skeleton: SENSOR }
  NUMBER: { type: Degrees, range: [-10, 35], skeleton: NUMBER }

requireOneOf: [HEAT, COOL]

starts:
  simple: IF(BELOW(INSIDE, 19.5), HEAT, IDLE)
