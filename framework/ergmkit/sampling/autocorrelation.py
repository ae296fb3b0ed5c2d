"""How much a correlated sample is worth. Samples are chains × draws × statistics."""

import numpy as np

from ergmkit.arrays import Bools, Floats, Ints


def varies(sample: Floats) -> Bools:
    """The statistics that change by more than the rounding in their running totals."""
    low, high = sample.min(axis=(0, 1)), sample.max(axis=(0, 1))
    moving: Bools = high - low > 1e-9 * np.maximum(np.abs(high), np.abs(low)) + 1e-11
    return moving


def autocovariances(sample: Floats) -> Floats:
    """Lags × statistics, about the mean of all chains, so chains that disagree count as slow."""
    draws = sample.shape[1]
    size = 1 << (2 * draws - 1).bit_length()
    spectrum = np.fft.rfft(sample - sample.mean(axis=(0, 1)), size, axis=1)
    power = (spectrum.real**2 + spectrum.imag**2).mean(axis=0)
    covariances: Floats = np.fft.irfft(power, size, axis=0)[:draws] / draws
    return covariances


def _initial_sequence(sample: Floats) -> tuple[Floats, Ints]:
    """Geyer's initial monotone sequence: each statistic's time, and how many lags it sums."""
    moving = varies(sample)
    times, lags = np.ones(len(moving)), np.zeros(len(moving), int)
    if sample.shape[1] > 1 and moving.any():
        covariances = autocovariances(sample[:, :, moving])
        even = len(covariances) // 2 * 2
        pairs = (covariances[0:even:2] + covariances[1:even:2]) / covariances[0]
        falling = np.maximum(np.minimum.accumulate(pairs, axis=0), 0)
        times[moving] = np.maximum(2 * falling.sum(axis=0) - 1, 1)
        lags[moving] = 2 * (falling > 0).sum(axis=0)
    return times, lags


def autocorrelation_times(sample: Floats) -> Floats:
    """How many draws make one independent draw: at least 1, and 1 for a constant statistic."""
    return _initial_sequence(sample)[0]


def effective_sizes(sample: Floats) -> Floats:
    sizes: Floats = sample.shape[0] * sample.shape[1] / autocorrelation_times(sample)
    return sizes


def mean_covariance(sample: Floats) -> Floats:
    """The covariance of the sample's mean, which is its Monte Carlo error.

    Variances are Geyer's. Correlations come from sums over a window as wide as the slower
    statistics need; they are positive semi-definite by construction.
    """
    chains, draws, width = sample.shape
    times, lags = _initial_sequence(sample)
    centred = (sample - sample.mean(axis=(0, 1))) * varies(sample)
    window = int(np.clip(2 * lags.max(initial=0), 1, max(draws // 4, 1)))
    running = np.concatenate([np.zeros((chains, 1, width)), centred.cumsum(axis=1)], axis=1)
    step = max(window // 4, 1)
    sums = (running[:, window::step] - running[:, :-window:step]).reshape(-1, width)
    spread = np.linalg.norm(sums, axis=0)
    error = np.sqrt((centred**2).mean(axis=(0, 1)) * times / (chains * draws))
    scaled: Floats = sums * np.divide(error, spread, out=np.zeros(width), where=spread > 0)
    return scaled.T @ scaled
