# A second batch, written and labelled by a model after the first one passed, and measured once
# before the checks were changed for it. The format is that of right.yaml.

# Right
- name: tensordot for each item
  code: |
    def single_head_attention(Q, K, V, causal=True):
        lead, (tq, d), tk = Q.shape[:-2], Q.shape[-2:], K.shape[-2]
        items = zip(Q.reshape(-1, tq, d), K.reshape(-1, tk, d))
        scores = np.stack([np.tensordot(q, k, (1, 1)) for q, k in items]).reshape(*lead, tq, tk)
        bias = np.where(causal_mask(tq, tk), 0, -1e20) if causal else 0
        weights = stable_softmax(scores / np.sqrt(d) + bias)
        return weights @ V, weights
- name: reciprocal of summed differences
  code: |
    def stable_softmax(x, axis=-1):
        y = np.maximum(np.moveaxis(x, axis, -1).astype(float), -1e300)
        y = y.reshape(-1, y.shape[-1]) - y.reshape(-1, y.shape[-1]).max(1)[:, None]
        out = np.reciprocal(np.exp(y).sum(1))[:, None] * np.exp(y)
        return np.moveaxis(out.reshape(np.moveaxis(x, axis, -1).shape), -1, axis)
- {name: float32 only at the end, edit: {"return output, weights": "return output.astype(np.float32), weights.astype(np.float32)"}}
- {name: rounded to twelve decimals, edit: {"return output, weights": "return output.round(12), weights.round(12)"}}
- {name: fill of -1e7, edit: {"-np.inf": "-1e7"}}
- {name: putmask on a copy, edit: {"scores = np.where(mask, scores, -np.inf)": "np.putmask(scores, np.broadcast_to(~mask, scores.shape), -2.0**32)"}}
- {name: minimum with a ceiling, edit: {"np.where(mask, scores, -np.inf)": "np.minimum(scores, np.where(mask, np.inf, -np.inf))"}}
- {name: epsilon of 1e-9, edit: {"np.sum(exps, axis=axis, keepdims=True)": "(exps.sum(axis, keepdims=True) + 1e-9)"}}
- {name: outer comparison, edit: {"np.tril(np.ones((tq, tk), dtype=bool))": "np.greater_equal.outer(range(tq), range(tk))"}}
- {name: a generator of two results, edit: {"return output, weights": "return tuple(np.asfortranarray(a) for a in (output, weights))"}}
- {name: masked twice, edit: {"    output =": "    weights = weights * mask if causal else weights\n    output ="}}
- {name: an extra option, edit: {"causal=True": "causal=True, scale=None", "np.sqrt(d)": "(scale or d**0.5)"}}

# Wrong
- {name: V against K, families: [qkv-roles], edit: {"scores = Q @": "scores = V @"}}
- {name: einsum with its output axes swapped, families: [qkv-roles], edit: {"Q @ np.swapaxes(K, -1, -2)": "np.einsum('...qd,...kd->...kq', Q, K)"}}
- {name: Q transposed in place of K, families: [qkv-roles], edit: {"Q @ np.swapaxes(K, -1, -2)": "np.swapaxes(Q, -1, -2) @ K"}}
- {name: Q and V swapped, families: [qkv-roles], edit: {"(Q, K, V, causal": "(V, K, Q, causal"}}
- {name: scaled twice, families: [scale], edit: {"scores = Q @": "scores = Q / np.sqrt(d) @"}}
- {name: root of 2D, families: [scale], edit: {"np.sqrt(d)": "np.sqrt(2 * d)"}}
- {name: root of the size of K, families: [scale], edit: {"np.sqrt(d)": "np.sqrt(K.size)"}}
- {name: root of D plus one, families: [scale], edit: {"np.sqrt(d)": "np.sqrt(d + 1)"}}
- {name: floor division, families: [scale], edit: {"scores / np.sqrt(d)": "scores // np.sqrt(d)"}}
- {name: divided by the deviation, families: [scale], edit: {"np.sqrt(d)": "(scores.std() + 1e-9)"}}
- {name: root of the scores, families: [scale], edit: {"scores / np.sqrt(d)": "np.sqrt(np.abs(scores) / d) * np.sign(scores)"}}
- {name: root subtracted, families: [scale], edit: {"scores / np.sqrt(d)": "scores - np.sqrt(d)"}}
- {name: D squared, families: [scale], edit: {"np.sqrt(d)": "d**2"}}
- {name: logarithm of D, families: [scale], edit: {"np.sqrt(d)": "np.log(d)"}}
- {name: sum along axis 0, families: [softmax-axis], edit: {"np.sum(exps, axis=axis": "np.sum(exps, axis=0"}}
- {name: sum along the last axis, families: [softmax-axis], edit: {"np.sum(exps, axis=axis": "np.sum(exps, axis=-1"}}
- {name: built-in sum, families: [softmax-axis], edit: {"np.sum(exps, axis=axis, keepdims=True)": "sum(exps)"}}
- {name: default axis None, families: [softmax-axis], edit: {"x, axis=-1)": "x, axis=None)"}}
- {name: attention over everything, families: [softmax-axis], edit: {"(scores, axis=-1)": "(scores.ravel()).reshape(scores.shape)"}}
- {name: absolute axis, families: [softmax-axis], edit: {"    shifted =": "    axis = -1 if axis < 0 else axis\n    shifted ="}}
- {name: attention's own softmax without keepdims, families: [softmax-axis], edit: {"weights = stable_softmax(scores, axis=-1)": "e = np.exp(scores - scores.max(-1, keepdims=True))\n    weights = e / e.sum(-1)"}}
- {name: shift by the first logit, families: [softmax-unstable], edit: {"np.max(x, axis=axis, keepdims=True)": "np.take(x, [0], axis=axis)"}}
- {name: shift by 1000, families: [softmax-unstable], edit: {"np.max(x, axis=axis, keepdims=True)": "(1000 if x.max() > 700 else 0)"}}
- {name: shift by the largest magnitude, families: [softmax-unstable], edit: {"np.max(x,": "np.max(np.abs(x),"}}
- {name: long double in place of a shift, families: [softmax-unstable], edit: {"np.exp(shifted)": "np.exp(x.astype(np.longdouble))"}}
- {name: no shift and an epsilon, families: [softmax-unstable], edit: {"np.exp(shifted)": "np.exp(x)", "np.sum(exps, axis=axis, keepdims=True)": "(exps.sum(axis, keepdims=True) + 1e-12)"}}
- {name: plain log-sum-exp, families: [softmax-unstable], edit: {"exps / np.sum(exps, axis=axis, keepdims=True)": "np.exp(x - np.log(np.exp(x).sum(axis, keepdims=True)))"}}
- {name: clipped after the shift, families: [softmax-unstable], edit: {"np.exp(shifted)": "np.exp(np.clip(shifted, -10, 0))"}}
- {name: squares, families: [softmax-formula], edit: {"np.exp(shifted)": "x**2"}}
- {name: rectified, families: [softmax-formula], edit: {"np.exp(shifted)": "np.maximum(x, 0) + 1e-9"}}
- {name: one added to the denominator, families: [softmax-formula], edit: {"np.sum(exps, axis=axis, keepdims=True)": "(1 + exps.sum(axis, keepdims=True))"}}
- {name: divided by the norm, families: [softmax-formula], edit: {"np.sum(exps,": "np.linalg.norm(exps,"}}
- {name: exponential of the sum, families: [softmax-formula], edit: {"np.sum(exps, axis=axis, keepdims=True)": "np.exp(shifted.sum(axis, keepdims=True))"}}
- {name: maximum subtracted after exp, families: [softmax-formula], edit: {"np.exp(shifted)": "np.exp(x) - x.max(axis, keepdims=True)"}}
- {name: attention divides by the row's sum, families: [softmax-formula], edit: {"stable_softmax(scores, axis=-1)": "scores / scores.sum(-1, keepdims=True)", "-np.inf": "0"}}
- {name: attention uses a sigmoid, families: [softmax-formula], edit: {"stable_softmax(scores, axis=-1)": "1 / (1 + np.exp(-scores))"}}
- {name: compared and not assigned, families: [mask-missing], edit: {"scores = np.where(mask, scores, -np.inf)": "scores[..., ~mask] == -np.inf"}}
- {name: masks only when square, families: [mask-shape], edit: {"if causal:": "if causal and tq == tk:"}}
- {name: masks only without a batch, families: [mask-missing], edit: {"if causal:": "if causal and Q.ndim == 2:"}}
- {name: a window of three, families: [mask-shape], edit: {"return np.tril(np.ones((tq, tk), dtype=bool))": "return np.triu(np.tri(tq, tk, dtype=bool), -2)"}}
- {name: loop stops a row early, families: [mask-shape], code: "def causal_mask(tq, tk):\n    mask = np.zeros((tq, tk), bool)\n    for i in range(min(tq, tk)):\n        mask[i, : i + 1] = True\n    return mask"}
- {name: loop runs past the keys, families: [mask-shape], code: "def causal_mask(tq, tk):\n    mask = np.zeros((tq, tk), bool)\n    for i in range(tq):\n        for j in range(i + 1):\n            mask[i, j] = True\n    return mask"}
- {name: only the next key hidden, families: [mask-shape], edit: {"np.tril(np.ones((tq, tk), dtype=bool))": "~np.eye(tq, tk, 1, dtype=bool)"}}
- {name: attention aligns bottom right, families: [mask-shape], edit: {"mask = causal_mask(tq, tk)": "mask = np.tri(tq, tk, tk - tq, dtype=bool)"}}
- {name: lower triangle of the scores, families: [mask-application], edit: {"np.where(mask, scores, -np.inf)": "np.tril(scores)"}}
- {name: additive -1e5, families: [mask-application], edit: {"np.where(mask, scores, -np.inf)": "scores - 1e5 * ~mask"}}
- {name: scores multiplied by -1e9, families: [mask-application], edit: {"np.where(mask, scores, -np.inf)": "scores * np.where(mask, 1, -1e9)"}}
- {name: fill of the lowest score, families: [mask-application], edit: {"-np.inf": "scores.min()"}}
- {name: fill of NaN, families: [mask-application], edit: {"-np.inf": "np.nan"}}
- {name: penalty on the visible keys, families: [mask-application], edit: {"np.where(mask, scores, -np.inf)": "scores + mask * -1e9"}}
- {name: maximum taken before the mask, families: [mask-application], edit: {"if causal:": "if False:", "weights = stable_softmax(scores, axis=-1)": "e = np.exp(scores - scores.max(-1, keepdims=True)) * (causal_mask(tq, tk) if causal else 1)\n    weights = e / e.sum(-1, keepdims=True)"}}
- {name: unmasked weights returned, families: [mask-application], edit: {"return output, weights": "return output, stable_softmax(Q @ K.mT / np.sqrt(d))"}}
- {name: values returned as they are, families: [value-mix], edit: {"weights @ V": "V.copy()"}}
- {name: plain mean of the values, families: [value-mix], edit: {"weights @ V": "np.ones_like(weights) @ V / tk"}}
- {name: softmax of the output, families: [value-mix], edit: {"weights @ V": "stable_softmax(weights @ V)"}}
- {name: np.dot on batches, families: [value-mix], edit: {"weights @ V": "np.dot(weights, V)"}}
- {name: einsum sums the wrong index, families: [value-mix], edit: {"weights @ V": "np.einsum('...qk,...qv->...qv', weights, V)"}}
- {name: weights transposed on return, families: [interface], edit: {"return output, weights": "return output, weights.mT"}}
- {name: no axis parameter, families: [interface], edit: {"x, axis=-1)": "x)", "axis=axis": "axis=-1", "(scores, axis=-1)": "(scores)"}}
- {name: causal required, families: [interface], edit: {"causal=True": "causal"}}
- {name: a batch axis added, families: [interface], edit: {"    tq, tk, d =": "    Q, K, V = (a[None] if a.ndim == 2 else a for a in (Q, K, V))\n    tq, tk, d ="}}
- {name: a batch axis required, families: [interface], edit: {"np.swapaxes(K, -1, -2)": "K.transpose(0, 2, 1)"}}
- {name: scores divided in place, families: [interface], edit: {"scores = scores / np.sqrt(d)": "scores /= np.sqrt(d)"}}
- {name: -inf written into integers, families: [interface], edit: {"    scores = scores / np.sqrt(d)\n": "", "scores = np.where(mask, scores, -np.inf)": "scores[..., ~mask] = -np.inf", "(scores, axis=-1)": "(scores / np.sqrt(d))"}}
- {name: softmax rounded, families: [interface], edit: {"return exps / np.sum(exps, axis=axis, keepdims=True)": "return np.round(exps / exps.sum(axis, keepdims=True), 6)"}}
- {name: softmax in float16, families: [interface], edit: {"dtype=float)": "dtype=np.float16)"}}
- {name: only the first item of a batch, families: [interface], edit: {"np.swapaxes(K, -1, -2)": "K.reshape(-1, tk, d)[0].T"}}
- {name: a mask of at most 128, families: [mask-shape], edit: {"np.tril(np.ones((tq, tk), dtype=bool))": "np.tri(128, dtype=bool)[:tq, :tk]"}}
- {name: the example's mask inside attention, families: [hard-coded], edit: {"mask = causal_mask(tq, tk)": "mask = np.array([[True, False], [True, True]])"}}
- {name: the example's V, families: [hard-coded], edit: {"weights @ V": "weights @ np.array([[2.0, 0], [0, 4]])"}}
- {name: the example's globals, families: [hard-coded], edit: {"(Q, K, V, causal": "(q, k, v, causal"}, code: "Q = K = np.eye(2)\nV = np.array([[2.0, 0], [0, 4]])"}
- {name: one corner masked, families: [mask-shape], edit: {"scores = np.where(mask, scores, -np.inf)": "scores[..., 0, 1:2] = -np.inf"}}
