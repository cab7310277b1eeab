# The drift study at full size.
drift:
  batch_rows: [30, 100, 300, 1000, 5000, 30000]
  repeats: 10
  real: { most_rows: 1000000 }
  calibration:
    repeats: 1000
    sizes:
      - [30, 30]
      - [100, 100]
      - [1000, 30]
      - [10000, 100]
      - [10000, 1000]
      - [10000, 10000]
      - [30, 1000000]
      - [1000000, 30]
      - [1000000, 10000]
      - [1000000, 1000000]
