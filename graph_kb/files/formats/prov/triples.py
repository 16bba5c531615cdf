"""Reads PROV-O, in which one statement can be made in many ways."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from graph_kb.algorithms.graphs import distances
from graph_kb.files.formats.prov.statements import RELATIONS, Statements
from graph_kb.model.content import stable_id

_PROV = "http://www.w3.org/ns/prov#"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_OWL = "http://www.w3.org/2002/07/owl#"
_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
_MOST_ROUNDS = 200

# The properties that imply each of these. One after a ^ runs the other way.
_NARROWER = {
    "wasDerivedFrom": "wasQuotedFrom wasRevisionOf hadPrimarySource "
    "^hadDerivation ^quotedAs ^hadRevision ^wasPrimarySourceOf",
    "wasGeneratedBy": "^generated",
    "used": "^wasUsedBy",
    "wasAttributedTo": "^contributed",
    "wasAssociatedWith": "^wasAssociateFor",
    "qualifiedDerivation": "qualifiedQuotation qualifiedRevision qualifiedPrimarySource "
    "^qualifiedDerivationOf ^qualifiedQuotationOf ^revisedEntity ^qualifiedSourceOf",
    "qualifiedGeneration": "^qualifiedGenerationOf",
    "qualifiedUsage": "^qualifiedUsingActivity",
    "qualifiedAttribution": "^qualifiedAttributionOf",
    "qualifiedAssociation": "^qualifiedAssociationOf",
    "influencer": "entity activity agent ^entityOfInfluence ^activityOfInfluence ^agentOfInfluence",
    "hadActivity": "",
    "hadPlan": "^wasPlanOf",
}
_QUALIFIED = {
    "qualifiedDerivation": "wasDerivedFrom",
    "qualifiedGeneration": "wasGeneratedBy",
    "qualifiedUsage": "used",
    "qualifiedAttribution": "wasAttributedTo",
    "qualifiedAssociation": "wasAssociatedWith",
}
_CLASSES = {
    "entity": "Entity Plan Collection EmptyCollection Bundle Dictionary",
    "activity": "Activity",
    "agent": "Agent Person Organization SoftwareAgent",
}

Triple = tuple[str, str, str]


def add_triples(statements: Statements, parsed: Collection[tuple[Any, Any, Any]]) -> None:
    """Add what RDF triples say, also through the sub-properties and classes that they declare."""
    from rdflib import Literal

    names = _blank_names(parsed, statements.blank)
    links: list[Triple] = []
    values: list[Triple] = []
    for triple in parsed:
        subject, property, value = (names.get(term) or str(term) for term in triple)
        (values if isinstance(triple[2], Literal) else links).append((subject, property, value))
    vocabulary = _Vocabulary(links)
    said: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for subject, property, value in sorted(links):
        if property == _TYPE:
            for type in vocabulary.classes(value):
                values.append((subject, _TYPE, type))
                for kind, classes in _CLASSES.items():
                    if type.startswith(_PROV) and type.removeprefix(_PROV) in classes.split():
                        statements.node(kind, subject)
        elif meanings := vocabulary.meanings(property):
            for name, is_inverse in meanings:
                start, end = (value, subject) if is_inverse else (subject, value)
                said[name][start].add(end)
        elif property.startswith(_PROV):
            statements.lost[property.removeprefix(_PROV)] += 1
        else:
            values.append((subject, property, value))
    _add_relations(statements, said)
    for subject, property, value in sorted(values):
        if vocabulary.meanings(property):
            statements.lost["relations to a text instead of a node"] += 1
            continue
        # PROV's own class of an activity says nothing of its method.
        is_plain = property == _TYPE and value == _PROV + "Activity"
        for kind in _CLASSES:
            if subject in statements.nodes[kind] and not is_plain:
                statements.describe(kind, subject, property, value)


def _add_relations(statements: Statements, said: dict[str, dict[str, set[str]]]) -> None:
    def pairs(name: str) -> Iterator[tuple[str, str]]:
        return ((start, end) for start, ends in said[name].items() for end in sorted(ends))

    for relation in RELATIONS:
        for start, end in pairs(relation):
            statements.link(relation, start, end)
    for name, relation in _QUALIFIED.items():
        through = said["hadPlan" if relation == "wasAssociatedWith" else "hadActivity"]
        for start, node in pairs(name):
            statements.lost[name] += not said["influencer"][node]
            for end in sorted(said["influencer"][node]):
                statements.link(relation, start, end, min(through[node], default=None))


class _Vocabulary:
    """PROV-O's hierarchy of properties, and whatever a file adds to it."""

    def __init__(self, links: list[Triple]) -> None:
        # A property with ^ before it stands for its inverse.
        self._broader: dict[str, list[str]] = defaultdict(list)
        for name, narrower in _NARROWER.items():
            for each in narrower.split():
                self._imply("^" * each.startswith("^") + _PROV + each.lstrip("^"), _PROV + name)
        for one, property, other in links:
            if property in (_RDFS + "subPropertyOf", _RDFS + "subClassOf"):
                self._imply(one, other)
            elif property in (_OWL + "equivalentProperty", _OWL + "equivalentClass"):
                self._imply(one, other)
                self._imply(other, one)
            elif property == _OWL + "inverseOf":
                self._imply(one, "^" + other)
                self._imply(other, "^" + one)
        self.classes, self.meanings = cache(self._implied), cache(self._meanings)

    def _imply(self, narrow: str, broad: str) -> None:
        self._broader[narrow].append(broad)
        self._broader[_inverse(narrow)].append(_inverse(broad))

    def _implied(self, term: str) -> list[str]:
        return list(distances([term], self._broader.__getitem__))

    def _meanings(self, property: str) -> list[tuple[str, bool]]:
        """The properties that are read and that this one implies, and if it is their inverse."""
        implied = self._implied(property)
        return [
            (name, bool(mark))
            for name in _NARROWER
            for mark in ("", "^")
            if mark + _PROV + name in implied
        ]


def _inverse(property: str) -> str:
    return property[1:] if property.startswith("^") else "^" + property


def _blank_names(triples: Collection[tuple[Any, Any, Any]], base: str) -> dict[Any, str]:
    """A URI for each blank node, from what is said of it, so that a second import finds it again.

    Nodes that nothing tells apart become one.
    """
    from rdflib import BNode

    around: dict[Any, list[tuple[str, Any]]] = defaultdict(list)
    for subject, property, value in triples:
        if isinstance(subject, BNode):
            around[subject].append((f"{property}", value))
        if isinstance(value, BNode):
            around[value].append((f"^{property}", subject))
    names = dict.fromkeys(around, "")
    for _ in range(_MOST_ROUNDS):
        refined = {
            node: stable_id(
                base, names[node], *sorted(f"{p} {names.get(other, other)}" for p, other in edges)
            )
            for node, edges in around.items()
        }
        if len(set(refined.values())) == len(set(names.values())):
            return refined
        names = refined
    raise ValueError("its chains of blank nodes are too long; give them names")
