# The scenes of DB34/T 3609-2020, table 1, each in the near and the far field.
# A file has no sound pressure, so noise_dba is nominal. The standard does not say what the noise sounds like.
db34-quiet-near: &quiet
  noise: pink
  snr_db: 15
  rt60_s: 0.65
  distance_m: 1
  labels: {noise_band: quiet, noise_dba: 45}
db34-quiet-far:
  <<: *quiet
  distance_m: 3
db34-noisy-near: &noisy
  noise: home
  snr_db: 10
  rt60_s: 0.65
  distance_m: 1
  labels: {noise_band: noisy, noise_dba: 55}
db34-noisy-far:
  <<: *noisy
  distance_m: 3
