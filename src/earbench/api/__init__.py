"""The verbs. They only wire the layers together, and import them when called, so that start-up is quick."""
