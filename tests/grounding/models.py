from graph_kb.results import Entailment, Judgement


class Opinionated:
    name = "opinionated"

    def __init__(self, label):
        self.label = Entailment(label)

    def judge(self, pairs):
        return [Judgement(self.label, 0.9999) for _ in pairs]


ICE = "The glacier is shrinking."
MELTS = "Ice up there melts away."
HOLDS = "No ice has been lost."
RAIN = "It often rains."


class Fake:
    """Both models in one. Texts on ice are near one another, and it can judge three of them."""

    name = "fake"

    def __init__(self):
        self.embedded, self.judged = [], []

    def embed(self, texts):
        self.embedded += texts
        return [[1, 0] if "ice" in text.lower() or "glacier" in text else [0, 1] for text in texts]

    def judge(self, pairs):
        self.judged += pairs
        labels = {
            (ICE, MELTS): Entailment.ENTAILMENT,
            (ICE, HOLDS): Entailment.CONTRADICTION,
            (HOLDS, ICE): Entailment.CONTRADICTION,
            (HOLDS, MELTS): Entailment.CONTRADICTION,
        }
        return [Judgement(labels.get(pair, Entailment.NEUTRAL), 0.95) for pair in pairs]
