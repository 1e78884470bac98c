# Voice commands for a camera drone. docs/reference/grammars.md explains the syntax.
language: en
intents:
  take_off:
    data:
      - sentences: ["(take off|lift off|launch) [now]", "launch <drone>"]
  land:
    data:
      - sentences: ["land [<drone>] [here|now]", "touch down"]
  move:
    data:
      - sentences:
          - "<go> (<direction>;[by] <distance>)"
          - "<go> <direction>"
          - "<direction> <distance>"
      - sentences: ["climb [by] <distance>"]
        slots: {direction: up}
      - sentences: ["descend [by] <distance>"]
        slots: {direction: down}
  turn:
    data:
      - sentences:
          - "(turn|rotate) ([to the] {side:direction};[[by] {angle}[°| degree[s]]])"
      - sentences: ["turn around"]
        slots: {angle: 180}
  set_altitude:
    data:
      - sentences:
          - "(set|change) [the] (altitude|height) to {altitude} <meters>"
          - "(climb|descend) to {altitude} <meters>"
  set_speed:
    data:
      - sentences: ["(set|change) [the] speed to {1..15:speed} [meter[s] per second]"]
  return_home:
    data:
      - sentences: ["(return|come|go|fly) [back] home", "return to (home|base|launch)", "come back"]
  take_photo:
    data:
      - sentences: ["(take|snap) a (photo|picture)", "take {2..10:count} (photos|pictures)"]
  start_recording:
    data:
      - sentences: ["start (recording|filming|[the] video)", "record [a] video"]
  stop_recording:
    data:
      - sentences: ["(stop|end) (recording|filming|[the] video)"]
  stop:
    data:
      - sentences: ["stop [moving|now]", "hover [here]", "hold [your] position"]
  battery:
    data:
      - sentences: ["(check|what is|what's) [the] battery [level]", "how much battery is left"]
lists:
  direction:
    values:
      - {in: "forward[s]|ahead", out: forward}
      - {in: "back[ward[s]]", out: backward}
      - {in: "[to the] left", out: left}
      - {in: "[to the] right", out: right}
      - {in: "up[ward[s]]", out: up}
      - {in: "down[ward[s]]", out: down}
  side:
    values:
      - {in: "left|counter[ ]clockwise|anti[ ]clockwise", out: left}
      - {in: "right|clockwise", out: right}
  distance:
    range: {from: 0, to: 100, fractions: halves}
  altitude:
    range: {from: 1, to: 120}
  angle:
    range: {from: 1, to: 360}
expansion_rules:
  drone: "[the] drone"
  go: "move|go|fly"
  direction: "{direction}"
  distance: "{distance} <meters>"
  meters: "meter[s]|m"
skip_words: [please, can you, could you, okay, hey drone]
