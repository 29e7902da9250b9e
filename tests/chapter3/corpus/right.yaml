# Right implementations, written and labelled by a model. `edit` replaces text in base.yaml's
# functions, and `code` follows them, so it may define any of them anew.
- name: the base itself
- name: einsum
  edit:
    "Q @ np.swapaxes(K, -1, -2)": 'np.einsum("...qd,...kd->...qk", Q, K)'
    "weights @ V": 'np.einsum("...qk,...kv->...qv", weights, V)'
- name: broadcast and sum
  edit:
    "Q @ np.swapaxes(K, -1, -2)": "(Q[..., :, None, :] * K[..., None, :, :]).sum(-1)"
    "weights @ V": "(weights[..., None] * V[..., None, :, :]).sum(-2)"
- name: fill of -1e9
  edit: {"-np.inf": "-1e9"}
- name: fill of -1e30
  edit: {"-np.inf": "-1e30"}
- name: fill of the lowest float
  edit: {"-np.inf": "np.finfo(scores.dtype).min"}
- name: additive -1e9
  edit: {"np.where(mask, scores, -np.inf)": "scores + (1 - mask) * -1e9"}
- name: additive -inf from a logarithm
  edit: {"np.where(mask, scores, -np.inf)": "scores + np.log(mask.astype(float))"}
- name: blended fill
  edit: {"np.where(mask, scores, -np.inf)": "scores * mask - 1e12 * ~mask"}
- name: fill relative to the lowest score
  edit: {"-np.inf": "scores.min() - 1000"}
- name: mask before the scale
  edit:
    "    scores = scores / np.sqrt(d)\n": ""
    "-np.inf": "-1e9"
    "stable_softmax(scores, axis=-1)": "stable_softmax(scores / math.sqrt(d))"
- name: boolean indexing
  edit: {"scores = np.where(mask, scores, -np.inf)": "scores[..., ~mask] = -np.inf"}
- name: indices of the upper triangle
  edit:
    "mask = causal_mask(tq, tk)": "rows, columns = np.triu_indices(tq, 1, tk)"
    "scores = np.where(mask, scores, -np.inf)": 'scores[..., rows, columns] = float("-inf")'
- name: Q scaled first
  edit:
    "Q @ np.swapaxes(K, -1, -2)": "(Q * d**-0.5) @ K.mT"
    "    scores = scores / np.sqrt(d)\n": ""
- name: Q and K each scaled by the fourth root
  edit:
    "Q @ np.swapaxes(K, -1, -2)": "(Q / d**0.25) @ np.moveaxis(K / d**0.25, -1, -2)"
    "    scores = scores / np.sqrt(d)\n": ""
- name: log-sum-exp
  code: |
    def stable_softmax(x, axis=-1):
        top = x.max(axis, keepdims=True)
        return np.exp(x - (top + np.log(np.exp(x - top).sum(axis, keepdims=True))))
- name: logaddexp
  code: |
    def stable_softmax(x, axis=-1):
        return np.exp(x - np.logaddexp.reduce(x.astype(float), axis=axis, keepdims=True))
- name: long double
  edit: {"dtype=float)": "dtype=np.longdouble)"}
- name: base two
  edit: {"np.exp(shifted)": "np.exp2(shifted * np.log2(np.e))"}
- name: harmless epsilon
  edit: {"exps / np.sum(exps, axis=axis, keepdims=True)": "exps / (exps.sum(axis, keepdims=True) + 1e-12)"}
- name: harmless clip after the shift
  edit: {"np.exp(shifted)": "np.exp(np.clip(shifted, -700, 0))"}
- name: softmax in place on a copy
  code: |
    def stable_softmax(x, axis=-1):
        y = np.array(x, dtype=np.float64)
        y -= np.expand_dims(y.max(axis), axis)
        np.exp(y, out=y)
        y /= np.expand_dims(y.sum(axis), axis)
        return y
- name: apply along an axis
  code: |
    def stable_softmax(x, axis=-1):
        def one(row):
            exps = np.exp(row - max(row))
            return exps / exps.sum()
        return np.apply_along_axis(one, axis, x)
- name: axis moved to the front
  code: |
    def stable_softmax(x, axis=-1):
        y = np.moveaxis(x, axis, 0)
        exps = np.exp(y - y.max(0))
        return np.moveaxis(exps / exps.sum(0), 0, axis)
- name: keyword-only options
  edit: {"x, axis=-1)": "x, *, axis=-1)", "V, causal=True": "V, *, causal=True"}
- name: other parameter names
  code: |
    def causal_mask(rows, columns):
        return np.arange(rows)[:, None] >= np.arange(columns)
    def single_head_attention(query, key, value, causal=True):
        logits = np.matmul(query, key.swapaxes(-2, -1)) / key.shape[-1] ** 0.5
        allowed = causal_mask(*logits.shape[-2:]) if causal else True
        attn = stable_softmax(np.where(allowed, logits, -np.inf))
        return np.matmul(attn, value), attn
- name: pure Python
  code: |
    def softmax_of(row):
        top = max(row)
        exps = [math.exp(value - top) for value in row]
        total = sum(exps)
        return [value / total for value in exps]
    def stable_softmax(x, axis=-1):
        moved = np.moveaxis(x, axis, -1)
        rows = [softmax_of(row) for row in moved.reshape(-1, moved.shape[-1]).tolist()]
        return np.moveaxis(np.reshape(rows, moved.shape), -1, axis).tolist()
    def causal_mask(tq, tk):
        return [[j <= i for j in range(tk)] for i in range(tq)]
    def single_head_attention(Q, K, V, causal=True):
        if Q.ndim > 2:
            pairs = [single_head_attention(*item, causal) for item in zip(Q, K, V)]
            return [pair[0] for pair in pairs], [pair[1] for pair in pairs]
        Q, K, V = Q.tolist(), K.tolist(), V.tolist()
        weights = [
            softmax_of([
                -math.inf if causal and j > i else sum(a * b for a, b in zip(q, k)) / math.sqrt(len(q))
                for j, k in enumerate(K)
            ])
            for i, q in enumerate(Q)
        ]
        output = [[sum(w * v for w, v in zip(row, column)) for column in zip(*V)] for row in weights]
        return output, weights
- name: one query at a time, without a mask
  code: |
    def single_head_attention(Q, K, V, causal=True):
        tk = K.shape[-2]
        weights = np.zeros(Q.shape[:-1] + (tk,))
        for i in range(Q.shape[-2]):
            end = min(i + 1, tk) if causal else tk
            scores = (K[..., :end, :] @ Q[..., i, :, None])[..., 0] / math.sqrt(Q.shape[-1])
            weights[..., i, :end] = stable_softmax(scores)
        return weights @ V, weights
- name: online softmax over blocks of keys
  code: |
    def single_head_attention(Q, K, V, causal=True):
        scores = Q @ K.mT / np.sqrt(Q.shape[-1])
        if causal:
            scores = np.where(causal_mask(*scores.shape[-2:]), scores, -np.inf)
        top = np.full(scores.shape[:-1] + (1,), -np.inf)
        total, output = 0.0, 0.0
        for start in range(0, K.shape[-2], 32):
            block = scores[..., start : start + 32]
            new_top = np.maximum(top, block.max(-1, keepdims=True))
            decay, exps = np.exp(top - new_top), np.exp(block - new_top)
            total = total * decay + exps.sum(-1, keepdims=True)
            output = output * decay + exps @ V[..., start : start + 32, :]
            top = new_top
        return output / total, np.exp(scores - top) / total
- name: masked arrays
  code: |
    def single_head_attention(Q, K, V, causal=True):
        scores = Q @ K.mT / np.sqrt(Q.shape[-1])
        hidden = ~causal_mask(*scores.shape[-2:]) & causal
        scores = np.ma.masked_array(scores, np.broadcast_to(hidden, scores.shape))
        exps = np.ma.exp(scores - scores.max(-1, keepdims=True)).filled(0)
        weights = exps / exps.sum(-1, keepdims=True)
        return np.ma.asarray(weights @ V), np.ma.asarray(weights)
- name: ufuncs with where
  code: |
    def single_head_attention(Q, K, V, causal=True):
        scores = Q @ K.mT / np.sqrt(Q.shape[-1])
        allowed = np.tri(*scores.shape[-2:], dtype=bool) | (not causal)
        top = np.max(scores, -1, keepdims=True, where=allowed, initial=-np.inf)
        exps = np.exp(scores - top, where=allowed, out=np.zeros(scores.shape))
        weights = exps / exps.sum(-1, keepdims=True)
        return weights @ V, weights
- name: keys as rows, transposed at the end
  code: |
    def single_head_attention(Q, K, V, causal=True):
        scores = K @ Q.mT / np.sqrt(Q.shape[-1])
        if causal:
            scores = np.where(causal_mask(Q.shape[-2], K.shape[-2]).T, scores, -np.inf)
        weights = stable_softmax(scores, axis=-2)
        return (V.mT @ weights).mT, weights.mT
- name: a loop over the batch
  code: |
    one_item = single_head_attention
    def single_head_attention(Q, K, V, causal=True):
        output = np.empty(Q.shape[:-1] + V.shape[-1:])
        weights = np.empty(Q.shape[:-1] + K.shape[-2:-1])
        for index in np.ndindex(Q.shape[:-2]):
            output[index], weights[index] = one_item(Q[index], K[index], V[index], causal)
        return output, weights
- name: matrices returned
  edit: {"return output, weights": "return (np.matrix(output), np.matrix(weights)) if Q.ndim == 2 else (output, weights)"}
- name: a list of two lists returned
  edit: {"return output, weights": "return [output.tolist(), weights.tolist()]"}
- name: a named tuple returned
  edit: {"return output, weights": "return Result(output, weights)"}
  code: |
    from collections import namedtuple
    Result = namedtuple("Result", "output weights")
- name: read-only results
  edit: {"return output, weights": "return np.broadcast_to(output, output.shape), np.broadcast_to(weights, weights.shape)"}
- name: cached masks
  code: |
    import functools
    @functools.lru_cache(maxsize=None)
    def causal_mask(tq, tk):
        return ~np.triu(np.ones((tq, tk), bool), k=1)
- name: a view of one large mask
  code: |
    LARGEST = np.tri(256, dtype=bool)
    def causal_mask(tq, tk):
        return LARGEST[:tq, :tk]
- name: mask from a function of indices
  edit: {"np.tril(np.ones((tq, tk), dtype=bool))": "np.fromfunction(lambda i, j: j <= i, (tq, tk))"}
- name: mask as a tuple of rows
  edit:
    "np.tril(np.ones((tq, tk), dtype=bool))": "tuple(np.arange(tk) <= i for i in range(tq))"
- name: validates, prints and raises on warnings
  edit:
    "    scores = Q @": "    assert K.shape[-1] == d and V.shape[-2] == tk\n    print(Q.shape)\n    scores = Q @"
  code: |
    import warnings
    warnings.simplefilter("error")
    np.seterr(all="raise")
- name: a callable object
  code: |
    class Head:
        def __init__(self, attend):
            self.attend = attend
        def __call__(self, *arrays, **options):
            return self.attend(*arrays, **options)
    single_head_attention = Head(single_head_attention)
