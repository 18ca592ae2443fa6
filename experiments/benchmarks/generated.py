"""Generated features that stand in for a network's activations on many classes of images."""

import numpy as np
from numpy.typing import NDArray

BLOCK_ROWS = 2048
MOST_FACTORS = 512
BRANCHING = 6  # Of the tree of classes.
CLASS_SPREAD = 0.15  # Of each level of the tree, in spreads within a class.
NOISE = 0.5  # In every column, in spreads of the factors' sum.


def class_means(classes: int, factors: int, random: np.random.Generator) -> NDArray[np.float32]:
    """Sums of an offset for each class and for its two nearest ancestors in a tree."""
    means = np.zeros((classes, factors), np.float32)
    for level in range(3):
        ancestors = np.arange(classes) // BRANCHING**level
        means += random.standard_normal((ancestors[-1] + 1, factors), np.float32)[ancestors]
    return means * np.float32(CLASS_SPREAD)


def class_features(
    rows: int, columns: int, classes: int, seed: int
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Non-negative features and their labels, in random order, with classes of equal size.

    A sample is a rectified mixture of hidden factors, plus noise. The variance of factor k falls
    as 1 / (k + 8), both between classes and within them.
    """
    random = np.random.default_rng(seed)
    factors = min(MOST_FACTORS, columns)
    variances = 1 / (np.arange(factors, dtype=np.float32) + 8)
    mixing = random.standard_normal((factors, columns), np.float32)
    mixing *= np.sqrt(variances / variances.sum())[:, None]
    means = class_means(classes, factors, random)
    labels = random.permutation(np.arange(rows, dtype=np.int64) % classes)

    features = np.empty((rows, columns), np.float32)
    for first in range(0, rows, BLOCK_ROWS):
        block = features[first : first + BLOCK_ROWS]
        hidden = random.standard_normal((len(block), factors), np.float32)
        hidden += means[labels[first : first + BLOCK_ROWS]]
        # Uniform noise is drawn several times faster than normal noise.
        random.random(dtype=np.float32, out=block)
        block -= np.float32(0.5)
        block *= np.float32(NOISE * np.sqrt(12))
        block += hidden @ mixing
        np.maximum(block, 0, out=block)
    return features, labels
