from graph_kb.results import Entailment, Judgement


class Opinionated:
    name = "opinionated"

    def __init__(self, label):
        self.label = Entailment(label)

    def judge(self, pairs):
        return [Judgement(self.label, 0.9999) for _ in pairs]
