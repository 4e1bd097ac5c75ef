# Each case is played in each scene. A list gives a scene for each of its values: 25 in all.
clean:
  noise: none
steady:
  noise: [white, pink, fan]
  snr_db: [5, 10, 15, 20]
unsteady:
  noise: [babble, music, office]
  snr_db: [5, 10, 15, 20]
