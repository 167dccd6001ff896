class EvaluationResult:
    """Metrics, with texts or bytes that a later prompt may show."""

    def __init__(self, metrics, artifacts=None):
        self.metrics = metrics
        self.artifacts = {} if artifacts is None else artifacts

    def __repr__(self):
        return f"EvaluationResult({self.metrics!r}, {self.artifacts!r})"

    @classmethod
    def from_dict(cls, metrics):
        return cls(metrics)

    def to_dict(self):
        return self.metrics

    def has_artifacts(self):
        return len(self.artifacts) > 0

    def get_artifact_keys(self):
        return [*self.artifacts]
