"""Sampled networks: designs that draw samples, an estimator for each, and bias studies."""

from ergmkit.designs.base import Design, Sample
from ergmkit.designs.egocentric import Egocentric, EgoSample
from ergmkit.designs.node_samples import InducedSample, NodeSample
from ergmkit.designs.nonresponse import NonResponse, PartialCensus
from ergmkit.designs.pooling import PooledSnowballs
from ergmkit.designs.snowball import Snowball
from ergmkit.designs.snowball_sample import SnowballSample
from ergmkit.designs.study import bias_study
from ergmkit.designs.study_result import BiasStudy

__all__ = [
    "BiasStudy",
    "Design",
    "EgoSample",
    "Egocentric",
    "InducedSample",
    "NodeSample",
    "NonResponse",
    "PartialCensus",
    "PooledSnowballs",
    "Sample",
    "Snowball",
    "SnowballSample",
    "bias_study",
]
