- id: troth
  name: troth
  description: Checks every activity diagram and ISPL model. Needs troth on the PATH.
  entry: packaging/troth-check-git
  language: script
  files: (?i)\.(troth|i?uml|puml|plantuml|pu|wsd|xmi|mdj|bpmn2?|bpmn20\.xml|ispl)$
  pass_filenames: false
  args: [--timeout, 1m]
