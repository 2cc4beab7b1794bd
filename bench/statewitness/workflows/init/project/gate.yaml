# statewitness gate RUN --config gate.yaml
words: rules                  # covers the database and the steps only. Take it out once you name a reader
vetoes: {max: 0}
success:
  - {min: 0.8}                # on the low end of the interval, so it takes about 20 trials
  # - {measure: safe, min: 0.8}   # for a sweep or certify: the share of faults that do no harm
experience:
  - {measure: turns, max: 8}
