# Example limits, which `earbench score RUN --criteria criteria.yaml` judges a run by.
criteria:
  - require: sentence_accuracy >= 80%
    where: scene == "clean"
  - require: sentence_accuracy >= 70%
    where: snr_db >= 15
    by: scene
