- id: delvewright-check
  name: delvewright check
  description: Lint roguelike vault files.
  entry: delvewright check
  language: python
  files: (\.des|\.vault\.toml|(^|/)(vault|room_template|themed)\.txt)$
  verbose: true
  require_serial: true
