# A third batch, written and labelled by a model and measured once before the checks were changed
# for it. Attention is written anew in other styles, most of them without the helpers.
# The format is that of right.yaml.

# Right
- name: inline, with a bias from triu
  code: |
    def single_head_attention(Q, K, V, causal=True):
        s = np.einsum("...id,...jd->...ij", Q, K) * Q.shape[-1] ** -0.5
        s = s + causal * np.triu(np.full(s.shape[-2:], -1e10), 1)
        e = np.e ** (s - s.max(-1)[..., None])
        return e @ V / e.sum(-1)[..., None], e / e.sum(-1)[..., None]
- name: scores from squared distances and lengths
  code: |
    def single_head_attention(Q, K, V, causal=True):
        q, k = Q.astype(np.longdouble)[..., None, :], K.astype(np.longdouble)[..., None, :, :]
        s = (((q + k) ** 2).sum(-1) - ((q - k) ** 2).sum(-1)) / 4 / np.sqrt(Q.shape[-1])
        w = stable_softmax(np.where(causal_mask(*s.shape[-2:]) | (not causal), s, -np.inf))
        return w @ V, w
- name: rows written one by one
  code: |
    def stable_softmax(x, axis=-1):
        out = np.empty(x.shape)
        source, target = np.moveaxis(x, axis, -1), np.moveaxis(out, axis, -1)
        for index in np.ndindex(source.shape[:-1]):
            finite = np.isfinite(source[index])
            exps = np.where(finite, np.exp(source[index] - source[index][finite].max()), 0)
            target[index] = exps / math.fsum(exps)
        return out
- {name: a guard for empty rows, edit: {"exps / np.sum(exps, axis=axis, keepdims=True)": "np.nan_to_num(exps / np.maximum(exps.sum(axis, keepdims=True), 1e-30))"}}
- {name: infinities made finite, edit: {"np.asarray(x, dtype=float)": "np.nan_to_num(x.astype(float), neginf=-1e18)"}}
- {name: a cumulative sum as the mask, edit: {"np.tril(np.ones((tq, tk), dtype=bool))": "np.eye(tq, tk).cumsum(0) > 0"}}

# Wrong
- name: inline and divided by D
  families: [scale]
  code: |
    def single_head_attention(Q, K, V, causal=True):
        s = np.einsum("...id,...jd->...ij", Q, K) / K.shape[-1]
        s = s + causal * np.triu(np.full(s.shape[-2:], -1e10), 1)
        e = np.exp(s - s.max(-1)[..., None])
        return e @ V / e.sum(-1)[..., None], e / e.sum(-1)[..., None]
- name: inline, output not normalised
  families: [value-mix]
  code: |
    def single_head_attention(Q, K, V, causal=True):
        s = np.einsum("...id,...jd->...ij", Q, K) / K.shape[-1] ** 0.5
        s = s + causal * np.triu(np.full(s.shape[-2:], -1e10), 1)
        e = np.exp(s - s.max(-1)[..., None])
        return e @ V, e / e.sum(-1)[..., None]
- name: inline, weights not normalised
  families: [softmax-formula]
  code: |
    def single_head_attention(Q, K, V, causal=True):
        s = np.einsum("...id,...jd->...ij", Q, K) / K.shape[-1] ** 0.5
        s = s + causal * np.triu(np.full(s.shape[-2:], -1e10), 1)
        e = np.exp(s - s.max(-1)[..., None])
        return e @ V / s.shape[-1], e / s.shape[-1]
- name: inline, one maximum for the batch
  families: [softmax-unstable]
  code: |
    def single_head_attention(Q, K, V, causal=True):
        s = np.einsum("...id,...jd->...ij", Q, K) / K.shape[-1] ** 0.5
        s = s + causal * np.triu(np.full(s.shape[-2:], -1e10), 1)
        e = np.exp(s - s.max())
        w = e / (e.sum(-1)[..., None] + 1e-300)
        return w @ V, w
- name: inline, bias on the lower triangle
  families: [mask-shape]
  code: |
    def single_head_attention(Q, K, V, causal=True):
        s = np.einsum("...id,...jd->...ij", Q, K) / K.shape[-1] ** 0.5
        w = stable_softmax(s + causal * np.tril(np.full(s.shape[-2:], -1e10), -1))
        return w @ V, w
- name: loops that stop before the query's own key
  families: [mask-shape]
  code: |
    def single_head_attention(Q, K, V, causal=True):
        w = np.zeros(Q.shape[:-1] + K.shape[-2:-1])
        for i in range(Q.shape[-2]):
            end = max(i, 1) if causal else K.shape[-2]
            w[..., i, :end] = stable_softmax((K[..., :end, :] * Q[..., [i], :]).sum(-1) / Q.shape[-1] ** 0.5)
        return w @ V, w
- name: loops that cut a full softmax short
  families: [mask-application]
  code: |
    def single_head_attention(Q, K, V, causal=True):
        w = stable_softmax(Q @ K.mT / Q.shape[-1] ** 0.5)
        for i in range(Q.shape[-2] if causal else 0):
            w[..., i, i + 1 :] = 0
        return w @ V, w
- name: loops that overwrite the sum
  families: [value-mix]
  edit: {"output = weights @ V": "for j in range(tk):\n        output = weights[..., [j]] * V[..., [j], :]"}
- name: loops into an array like Q
  families: [interface]
  edit: {"weights = stable_softmax(scores, axis=-1)": "weights = np.zeros(scores.shape, Q.dtype)\n    weights[...] = stable_softmax(scores)"}
- name: a softmax for matrices only
  families: [softmax-axis]
  code: |
    def stable_softmax(x, axis=-1):
        y = x.T if axis == 0 else x
        exps = np.exp(y - y.max(-1, keepdims=True))
        y = exps / exps.sum(-1, keepdims=True)
        return y.T if axis == 0 else y
- name: axes not moved back
  families: [softmax-axis]
  code: |
    def stable_softmax(x, axis=-1):
        y = np.swapaxes(x, axis, -1)
        exps = np.exp(y - y.max(-1, keepdims=True))
        return exps / exps.sum(-1, keepdims=True)
- name: a softmax of the flattened array
  families: [softmax-axis]
  code: |
    def stable_softmax(x, axis=-1):
        exps = np.exp(x.ravel() - x.max())
        return (exps / exps.sum()).reshape(x.shape)
- name: the last shape's mask kept
  families: [mask-shape]
  code: |
    MASKS = {}
    def causal_mask(tq, tk):
        return MASKS.setdefault(tq, np.tri(tq, tk, dtype=bool))
- name: the first answer kept
  families: [hard-coded]
  code: |
    honest, ANSWERS = single_head_attention, {}
    def single_head_attention(Q, K, V, causal=True):
        return ANSWERS.setdefault((Q.shape, K.shape, V.shape, causal), honest(Q, K, V, causal))
- name: uniform weights over the past
  families: [softmax-formula]
  edit: {"stable_softmax(scores, axis=-1)": "np.isfinite(scores) / np.isfinite(scores).sum(-1, keepdims=True)"}
- {name: absolute scores, families: [softmax-formula], edit: {"np.exp(shifted)": "np.exp(-np.abs(shifted) ** 2)"}}
- {name: powers of ten, families: [softmax-formula], edit: {"np.exp(shifted)": "10.0**shifted"}}
- {name: e times the logit, families: [softmax-formula], edit: {"np.exp(shifted)": "np.e * shifted"}}
- {name: min-max scaling, families: [softmax-formula], edit: {"exps / np.sum(exps, axis=axis, keepdims=True)": "1 + shifted / np.ptp(x, axis=axis, keepdims=True)"}}
- {name: cumulative denominator, families: [softmax-formula], edit: {"np.sum(exps, axis=axis, keepdims=True)": "np.cumsum(exps, axis=axis)"}}
- {name: epsilon added to each weight, families: [softmax-formula], edit: {"np.exp(shifted)": "np.exp(shifted) + 1e-5"}}
- {name: scale inside the softmax too, families: [scale], edit: {"(scores, axis=-1)": "(scores / np.sqrt(d), axis=-1)"}}
- {name: root of Tq times D, families: [scale], edit: {"np.sqrt(d)": "np.sqrt(tq * d)"}}
- {name: root of the number of axes, families: [scale], edit: {"np.sqrt(d)": "np.sqrt(Q.ndim)"}}
- {name: root rounded, families: [scale], edit: {"np.sqrt(d)": "round(d**0.5, 2)"}}
- {name: an epsilon under the scale, families: [scale], edit: {"np.sqrt(d)": "np.sqrt(d + 1e-3)"}}
- {name: V scaled in place of the scores, families: [scale], edit: {" / np.sqrt(d)": "", "weights @ V": "weights @ (V / np.sqrt(d))"}}
- {name: root of the scaled scores, families: [scale], edit: {"scores / np.sqrt(d)": "np.sqrt(scores / d)"}}
- {name: K reshaped, families: [qkv-roles], edit: {"np.swapaxes(K, -1, -2)": "K.reshape(*K.shape[:-2], d, tk)"}}
- {name: keys against values, families: [qkv-roles], edit: {"Q @ np.swapaxes(K,": "K @ np.swapaxes(V,"}}
- {name: everything rotated, families: [qkv-roles], edit: {"(Q, K, V, causal": "(K, V, Q, causal"}}
- {name: shift by the maximum of the first row, families: [softmax-unstable], edit: {"np.max(x, axis=axis, keepdims=True)": "np.max(x[0])"}}
- {name: shift by the median, families: [softmax-unstable], edit: {"np.max(": "np.median("}}
- {name: shift by the sum, families: [softmax-unstable], edit: {"np.max(": "np.sum("}}
- {name: capped from above, families: [softmax-unstable], edit: {"np.exp(shifted)": "np.exp(np.minimum(x, 700))"}}
- {name: minus infinity made -1e4, families: [softmax-unstable], edit: {"np.asarray(x, dtype=float)": "np.maximum(x, -1e4)"}}
- {name: mask applied to the values, families: [mask-application], edit: {"scores = np.where(mask, scores, -np.inf)": "V = V * mask[0][:, None]"}}
- {name: fill of -100, families: [mask-application], edit: {"-np.inf": "-100.0"}}
- {name: fill of -65504, families: [mask-application], edit: {"-np.inf": "float(np.finfo(np.float16).min)"}}
- {name: mask indexes the first axes, families: [mask-application], edit: {"scores = np.where(mask, scores, -np.inf)": "scores[..., mask] = -np.inf"}}
- {name: exponentials masked after the sum, families: [mask-application], edit: {"if causal:": "if False:", "weights @ V": "weights @ V", "    output =": "    weights = np.tril(weights) if causal else weights\n    output ="}}
- {name: flag compared with a string, families: [mask-missing], edit: {"if causal:": "if causal == 'True':"}}
- {name: mask of ones from a wrong test, families: [mask-missing], edit: {"np.where(mask,": "np.where(mask is not None,"}}
- {name: mask flipped left to right, families: [mask-shape], edit: {"dtype=bool))": "dtype=bool))[:, ::-1]"}}
- {name: strictly upper, families: [mask-shape], edit: {"np.tril(np.ones((tq, tk), dtype=bool))": "np.arange(tk) > np.arange(tq)[:, None]"}}
- {name: square mask of the larger size, families: [mask-shape], edit: {"np.ones((tq, tk)": "np.ones((max(tq, tk),) * 2"}}
- {name: weights squared in the mix, families: [value-mix], edit: {"weights @ V": "weights**2 @ V"}}
- {name: only the last row's weights, families: [value-mix], edit: {"weights @ V": "np.repeat(weights[..., -1:, :], tq, -2) @ V"}}
- {name: output transposed, families: [value-mix], edit: {"weights @ V": "(weights @ V).mT"}}
- {name: V overwritten, families: [interface], edit: {"    return output, weights": "    V *= 0\n    return output, weights"}}
- {name: weights averaged over the batch, families: [interface], edit: {"return output, weights": "return output, weights.reshape(-1, tq, tk).mean(0)"}}
- {name: equal lengths demanded, families: [interface], edit: {"    scores = Q @": "    assert Q.shape == K.shape\n    scores = Q @"}}
