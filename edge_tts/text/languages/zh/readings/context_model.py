"""Scores a polyphone's readings from its sentence, with the weights of g2pM's bidirectional LSTM.

The package's own loop runs the two directions apart in float64 and gives only its first choice. This
one is several times faster and gives every reading's probability, to be weighed against dictionaries.
"""

import functools

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class ContextModel:
    def __init__(self) -> None:
        from g2pM import g2pM

        source = g2pM.G2pM()
        self._ids: dict[str, int] = source.char2idx
        self._first, self._last = self._ids[g2pM.BOS_TOKEN], self._ids[g2pM.EOS_TOKEN]
        self._unknown = self._ids[g2pM.UNK_TOKEN]
        classes = {reading: index for index, reading in source.idx2class.items()}
        self._choices: dict[str, dict[str, int]] = {
            character: {each.replace("u:", "v"): classes[each] for each in readings if each in classes}
            for character, readings in source.cedict.items()
            if len(readings) > 1 and character in self._ids
        }
        self._embeddings = _floats(source.embeddings)
        self._input = _floats([source.weight_ih.T, source.weight_ih_reverse.T])
        self._recurrent = _floats([source.weight_hh.T, source.weight_hh_reverse.T])
        biases = [source.bias_ih + source.bias_hh, source.bias_ih_reverse + source.bias_hh_reverse]
        self._bias = _floats(biases)[:, None]
        self._hidden = _floats(source.hidden_weight_l0), _floats(source.hidden_bias_l0)
        self._output = _floats(source.hidden_weight_l1), _floats(source.hidden_bias_l1)
        # sigmoid(x) = (1 + tanh(x / 2)) / 2, so that one tanh serves all four gates.
        halves = np.repeat(_floats([0.5, 0.5, 1, 0.5]), self._recurrent.shape[1])
        for weights in (self._input, self._recurrent, self._bias):
            weights *= halves

    def knows(self, character: str) -> bool:
        return bool(self._choices.get(character))

    def states(self, text: str) -> Floats:
        """For each character, what the model makes of the text on both sides of it."""
        ids = [self._first, *(self._ids.get(character, self._unknown) for character in text), self._last]
        inputs = self._embeddings[np.array([ids, ids[::-1]])] @ self._input + self._bias
        size = self._recurrent.shape[1]
        state = cell = np.zeros((2, 1, size), np.float32)
        states = np.empty((2, len(ids), size), np.float32)
        for step in range(len(ids) - 1):
            raw = np.tanh(inputs[:, step : step + 1] + state @ self._recurrent)
            gates = raw * 0.5 + 0.5
            cell = gates[..., size : 2 * size] * cell + gates[..., :size] * raw[..., 2 * size : 3 * size]
            states[:, step : step + 1] = state = gates[..., 3 * size :] * np.tanh(cell)
        return np.concatenate([states[0, 1:-1], states[1, -2:0:-1]], axis=1)

    def probabilities(self, character: str, state: Floats) -> dict[str, float]:
        choices = self._choices[character]
        rows = list(choices.values())
        hidden = np.maximum(self._hidden[0] @ state + self._hidden[1], 0)
        logits = self._output[0][rows] @ hidden + self._output[1][rows]
        odds = np.exp(logits - logits.max())
        return dict(zip(choices, (odds / odds.sum()).tolist(), strict=True))


def _floats(values: object) -> Floats:
    return np.array(values, dtype=np.float32)


@functools.cache
def context_model() -> ContextModel:
    return ContextModel()
