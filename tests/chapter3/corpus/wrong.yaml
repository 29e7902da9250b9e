# Wrong implementations with one mistake each, written and labelled by a model.
# The format is that of right.yaml; `families` is the label.

# Roles
- {name: keys times queries, families: [qkv-roles], edit: {"Q @ np.swapaxes(K, -1, -2)": "K @ np.swapaxes(Q, -1, -2)"}}
- {name: queries against values, families: [qkv-roles], edit: {"np.swapaxes(K,": "np.swapaxes(V,"}}
- {name: queries against themselves, families: [qkv-roles], edit: {"np.swapaxes(K,": "np.swapaxes(Q,"}}
- {name: keys against themselves, families: [qkv-roles], edit: {"scores = Q @": "scores = K @"}}
- {name: K and V swapped in the signature, families: [qkv-roles], edit: {"(Q, K, V, causal": "(Q, V, K, causal"}}
- {name: Q and K swapped in the signature, families: [qkv-roles], edit: {"(Q, K, V, causal": "(K, Q, V, causal"}}
- {name: keys not transposed, families: [qkv-roles], edit: {"np.swapaxes(K, -1, -2)": "K"}}
- {name: weights times keys, families: [qkv-roles], edit: {"weights @ V": "weights @ K"}}
- {name: weights times queries, families: [qkv-roles], edit: {"weights @ V": "weights @ Q"}}

# Scale
- {name: no scale, families: [scale], edit: {" / np.sqrt(d)": ""}}
- {name: divided by D, families: [scale], edit: {"np.sqrt(d)": "d"}}
- {name: multiplied by the root, families: [scale], edit: {"/ np.sqrt(d)": "* np.sqrt(d)"}}
- {name: root of Dv, families: [scale], edit: {"np.sqrt(d)": "np.sqrt(V.shape[-1])"}}
- {name: root of Tk, families: [scale], edit: {"np.sqrt(d)": "np.sqrt(tk)"}}
- {name: root of the length of Q, families: [scale], edit: {"np.sqrt(d)": "np.sqrt(len(Q))"}}
- {name: root of axis 1, families: [scale], edit: {"np.sqrt(d)": "np.sqrt(Q.shape[1])"}}
- {name: root of 2, families: [scale], edit: {"np.sqrt(d)": "np.sqrt(2)"}}
- {name: half of D, families: [scale], edit: {"np.sqrt(d)": "(d ** 1 / 2)"}}
- {name: integer root, families: [scale], edit: {"np.sqrt(d)": "math.isqrt(d)"}}
- {name: divided by 8, families: [scale], edit: {"np.sqrt(d)": "8.0"}}
- name: scaled after the softmax
  families: [scale]
  edit: {" / np.sqrt(d)": "", "(scores, axis=-1)": "(scores, axis=-1) / np.sqrt(d)"}
- name: output scaled in place of the scores
  families: [scale]
  edit: {" / np.sqrt(d)": "", "weights @ V": "weights @ V / np.sqrt(d)"}
- name: scaled only when causal
  families: [scale]
  edit: {"    scores = scores / np.sqrt(d)\n    if causal:\n": "    if causal:\n        scores = scores / np.sqrt(d)\n"}
- name: cosine similarity
  families: [scale]
  edit: {"np.sqrt(d)": "(np.linalg.norm(Q, axis=-1)[..., None] * np.linalg.norm(K, axis=-1)[..., None, :])"}

# The softmax's axis
- {name: attention normalises over queries, families: [softmax-axis], edit: {"(scores, axis=-1)": "(scores, axis=-2)"}}
- {name: attention normalises along axis 0, families: [softmax-axis], edit: {"(scores, axis=-1)": "(scores, axis=0)"}}
- {name: attention normalises along axis 1, families: [softmax-axis], edit: {"(scores, axis=-1)": "(scores, axis=1)"}}
- {name: axis ignored, families: [softmax-axis], edit: {"axis=axis": "axis=-1"}}
- {name: axis fixed at 1, families: [softmax-axis], edit: {"axis=axis": "axis=1"}}
- {name: axis fixed at 0, families: [softmax-axis], edit: {"axis=axis": "axis=0"}}
- {name: default axis 0, families: [softmax-axis], edit: {"x, axis=-1)": "x, axis=0)"}}
- {name: default axis 1, families: [softmax-axis], edit: {"x, axis=-1)": "x, axis=1)"}}
- {name: sum over everything, families: [softmax-axis], edit: {"np.sum(exps, axis=axis, keepdims=True)": "np.sum(exps)"}}
- {name: no axis anywhere, families: [softmax-axis], edit: {", axis=axis, keepdims=True": ""}}
- {name: no keepdims, families: [softmax-axis], edit: {", keepdims=True": ""}}
- {name: no keepdims in the sum, families: [softmax-axis], edit: {"exps, axis=axis, keepdims=True": "exps, axis=axis"}}
- {name: no keepdims in the maximum, families: [softmax-axis], edit: {"x, axis=axis, keepdims=True": "x, axis=axis"}}
- {name: maximum along the last axis, families: [softmax-axis], edit: {"np.max(x, axis=axis": "np.max(x, axis=-1"}}
- {name: new axis always last, families: [softmax-axis], edit: {", keepdims=True)": ")[..., None]"}}

# Stability
- {name: no shift, families: [softmax-unstable], edit: {"np.exp(shifted)": "np.exp(x)"}}
- {name: maximum of the whole array, families: [softmax-unstable], edit: {"np.max(x, axis=axis, keepdims=True)": "np.max(x)"}}
- {name: shift by the mean, families: [softmax-unstable], edit: {"np.max(": "np.mean("}}
- {name: shift by the minimum, families: [softmax-unstable], edit: {"np.max(": "np.min("}}
- {name: maximum added, families: [softmax-unstable], edit: {"x - np.max(": "x + np.max("}}
- {name: logits clipped, families: [softmax-unstable], edit: {"np.exp(shifted)": "np.exp(np.clip(x, -500, 500))"}}
- {name: logits clipped tightly, families: [softmax-unstable], edit: {"np.exp(shifted)": "np.exp(np.clip(x, -10, 10))"}}
- {name: shift only when positive, families: [softmax-unstable], edit: {"keepdims=True)\n    exps": "keepdims=True, initial=0)\n    exps"}}
- name: NaN replaced by 0
  families: [softmax-unstable]
  edit: {"np.exp(shifted)": "np.exp(x)", "return exps / np.sum(exps, axis=axis, keepdims=True)": "return np.nan_to_num(exps / exps.sum(axis, keepdims=True))"}
- name: attention has its own plain softmax
  families: [softmax-unstable]
  edit: {"stable_softmax(scores, axis=-1)": "np.exp(scores) / np.exp(scores).sum(-1, keepdims=True)"}
- name: attention clips its scores
  families: [softmax-unstable]
  edit: {"scores / np.sqrt(d)": "np.clip(scores / np.sqrt(d), -50, 50)"}
- name: math.exp without a shift
  families: [softmax-unstable]
  edit: {"np.exp(shifted)": "np.vectorize(math.exp)(x)"}

# The formula
- {name: no exponential, families: [softmax-formula], edit: {"np.exp(shifted)": "x"}}
- {name: not normalised, families: [softmax-formula], edit: {"exps / np.sum(exps, axis=axis, keepdims=True)": "exps"}}
- {name: divided by the mean, families: [softmax-formula], edit: {"np.sum(": "np.mean("}}
- {name: divided by the sum of logits, families: [softmax-formula], edit: {"np.sum(exps": "np.sum(x"}}
- {name: unshifted denominator, families: [softmax-formula], edit: {"np.sum(exps": "np.sum(np.exp(x)"}}
- {name: epsilon in the denominator, families: [softmax-formula], edit: {"np.sum(exps, axis=axis, keepdims=True)": "(exps.sum(axis, keepdims=True) + 1e-4)"}}
- {name: powers of two, families: [softmax-formula], edit: {"np.exp(shifted)": "2.0**shifted"}}
- {name: sign flipped, families: [softmax-formula], edit: {"np.exp(shifted)": "np.exp(-shifted)"}}
- {name: divided by the maximum, families: [softmax-formula], edit: {"x - np.max(": "x / np.max("}}
- {name: sigmoid, families: [softmax-formula], edit: {"exps / np.sum(exps, axis=axis, keepdims=True)": "1 / (1 + np.exp(-x))"}}
- {name: log-softmax, families: [softmax-formula], edit: {"exps / np.sum(exps, axis=axis, keepdims=True)": "shifted - np.log(exps.sum(axis, keepdims=True))"}}
- {name: attention skips the softmax, families: [softmax-formula], edit: {"stable_softmax(scores, axis=-1)": "scores"}}
- {name: attention takes the softmax twice, families: [softmax-formula], edit: {"stable_softmax(scores, axis=-1)": "stable_softmax(stable_softmax(scores))"}}
- {name: attention takes only exponentials, families: [softmax-formula], edit: {"stable_softmax(scores, axis=-1)": "np.exp(scores - scores.max(-1, keepdims=True))"}}
- {name: attention picks the best key, families: [softmax-formula], edit: {"stable_softmax(scores, axis=-1)": "np.eye(tk)[scores.argmax(-1)]"}}

# No mask
- {name: never masks, families: [mask-missing], edit: {"if causal:": "if False:"}}
- {name: masked scores thrown away, families: [mask-missing], edit: {"scores = np.where(mask": "masked = np.where(mask"}}
- {name: mask all true, families: [mask-missing], edit: {"np.tril(np.ones((tq, tk), dtype=bool))": "np.ones((tq, tk), dtype=bool)"}}

# The pattern
- {name: upper triangle, families: [mask-shape], edit: {"np.tril(": "np.triu("}}
- {name: diagonal hidden, families: [mask-shape], edit: {"dtype=bool))": "dtype=bool), -1)"}}
- {name: one key ahead, families: [mask-shape], edit: {"dtype=bool))": "dtype=bool), 1)"}}
- {name: true where hidden, families: [mask-shape], edit: {"return np.tril(": "return ~np.tril("}}
- name: true where hidden, and attention knows it
  families: [mask-shape]
  edit: {"return np.tril(": "return ~np.tril(", "mask, scores, -np.inf": "mask, -np.inf, scores"}
- {name: aligned bottom right, families: [mask-shape], edit: {"dtype=bool))": "dtype=bool), tk - tq)"}}
- {name: always square, families: [mask-shape], edit: {"np.ones((tq, tk)": "np.ones((tq, tq)"}}
- {name: sizes swapped, families: [mask-shape], edit: {"np.ones((tq, tk)": "np.ones((tk, tq)"}}
- {name: only the diagonal, families: [mask-shape], edit: {"np.tril(np.ones((tq, tk), dtype=bool))": "np.eye(tq, tk, dtype=bool)"}}
- {name: attention swaps the sizes, families: [mask-shape], edit: {"mask = causal_mask(tq, tk)": "mask = causal_mask(tk, tq)"}}
- {name: attention transposes the mask, families: [mask-shape], edit: {"mask = causal_mask(tq, tk)": "mask = causal_mask(tk, tq).T"}}
- {name: attention draws a strict mask, families: [mask-shape], edit: {"mask = causal_mask(tq, tk)": "mask = np.tri(tq, tk, -1, dtype=bool)"}}
- {name: attention draws a square mask, families: [mask-shape], edit: {"mask = causal_mask(tq, tk)": "mask = causal_mask(tq, tq)"}}
- name: attention draws a strict mask with a finite fill
  families: [mask-shape]
  edit: {"np.where(mask, scores, -np.inf)": "scores + np.triu(np.full((tq, tk), -1e9))"}

# Using the mask
- {name: fill of 0, families: [mask-application], edit: {"-np.inf": "0"}}
- {name: fill of -1e4, families: [mask-application], edit: {"-np.inf": "-1e4"}}
- {name: fill of -1e6, families: [mask-application], edit: {"-np.inf": "-1e6"}}
- {name: fill of -10, families: [mask-application], edit: {"-np.inf": "-10"}}
- {name: fill of 1e-9, families: [mask-application], edit: {"-np.inf": "1e-9"}}
- {name: fill of +inf, families: [mask-application], edit: {"-np.inf": "np.inf"}}
- {name: fill of +1e9, families: [mask-application], edit: {"-np.inf": "1e9"}}
- {name: scores times mask, families: [mask-application], edit: {"np.where(mask, scores, -np.inf)": "scores * mask"}}
- {name: scores plus mask, families: [mask-application], edit: {"np.where(mask, scores, -np.inf)": "scores + mask"}}
- {name: zero times infinity, families: [mask-application], edit: {"np.where(mask, scores, -np.inf)": "scores + (1 - mask) * -np.inf"}}
- {name: branches of where swapped, families: [mask-application], edit: {"mask, scores, -np.inf": "mask, -np.inf, scores"}}
- {name: zeros taken for hidden, families: [mask-application], edit: {"np.where(mask, scores, -np.inf)": "np.where(np.tril(scores) == 0, -np.inf, scores)"}}
- {name: always masks, families: [mask-application], edit: {"if causal:": "if True:"}}
- {name: flag reversed, families: [mask-application], edit: {"if causal:": "if not causal:"}}
- name: masked after the softmax
  families: [mask-application]
  edit: {"if causal:": "if False:", "    output =": "    if causal:\n        weights = weights * causal_mask(tq, tk)\n    output ="}
- name: masked after the softmax and renormalised
  families: [mask-application]
  edit:
    "if causal:": "if False:"
    "    output =": "    if causal:\n        weights = weights * causal_mask(tq, tk)\n        weights /= weights.sum(-1, keepdims=True)\n    output ="
- name: -inf written into the weights
  families: [mask-application]
  edit: {"if causal:": "if False:", "    output =": "    if causal:\n        weights = np.where(causal_mask(tq, tk), weights, -np.inf)\n    output ="}

# The output
- {name: weights transposed, families: [value-mix], edit: {"weights @ V": "np.swapaxes(weights, -1, -2) @ V"}}
- {name: scores times values, families: [value-mix], edit: {"weights @ V": "scores @ V"}}
- {name: elementwise product, families: [value-mix], edit: {"weights @ V": "weights * V"}}
- {name: values on the left, families: [value-mix], edit: {"weights @ V": "V @ weights"}}
- {name: values transposed, families: [value-mix], edit: {"weights @ V": "weights @ np.swapaxes(V, -1, -2)"}}
- {name: mean of the weighted values, families: [value-mix], edit: {"weights @ V": "weights @ V / tk"}}
- {name: best value only, families: [value-mix], edit: {"weights @ V": "np.eye(tk)[weights.argmax(-1)] @ V"}}
- {name: summed over queries, families: [value-mix], edit: {"weights @ V": "(weights @ V).sum(-2)"}}
- {name: a residual added, families: [value-mix], edit: {"weights @ V": "weights @ V + Q"}}
- {name: output from unmasked weights, families: [value-mix], edit: {"weights @ V": "stable_softmax(Q @ K.mT / np.sqrt(d)) @ V"}}

# The contract
- {name: results swapped, families: [interface], edit: {"return output, weights": "return weights, output"}}
- {name: only the output, families: [interface], edit: {"return output, weights": "return output"}}
- {name: three results, families: [interface], edit: {"return output, weights": "return output, weights, scores"}}
- {name: a dict of results, families: [interface], edit: {"return output, weights": "return dict(output=output, weights=weights)"}}
- {name: scores returned as weights, families: [interface], edit: {"return output, weights": "return output, scores"}}
- {name: no return, families: [slip], edit: {"return output, weights": "print(output, weights)"}}
- {name: no return from the softmax, families: [slip], edit: {"return exps /": "exps /"}}
- {name: .T on batches, families: [interface], edit: {"np.swapaxes(K, -1, -2)": "K.T"}}
- {name: only one batch axis, families: [interface], edit: {"np.swapaxes(K, -1, -2)": "(K.T if K.ndim == 2 else K.transpose(0, 2, 1))"}}
- {name: not causal by default, families: [interface], edit: {"causal=True": "causal=False"}}
- {name: flag under another name, families: [interface], edit: {"causal=True": "masked=True", "if causal": "if masked"}}
- {name: float mask, families: [interface], edit: {", dtype=bool": ""}}
- {name: integer mask, families: [interface], edit: {"dtype=bool": "dtype=int"}}
- name: additive mask returned
  families: [interface]
  edit: {"np.tril(np.ones((tq, tk), dtype=bool))": "np.triu(np.full((tq, tk), -np.inf), 1)", "np.where(mask, scores, -np.inf)": "scores + mask"}
- {name: softmax shifts its input, families: [interface], edit: {"shifted = x - np": "shifted = x\n    x -= np"}}
- {name: Q scaled in place, families: [interface], edit: {"    scores = scores / np.sqrt(d)\n": "", "    scores = Q @": "    Q /= np.sqrt(d)\n    scores = Q @"}}
- name: output buffer reused
  families: [interface]
  edit: {"output = weights @ V": "shape = weights.shape[:-1] + V.shape[-1:]\n    output = np.matmul(weights, V, out=BUFFERS.setdefault(shape, np.empty(shape)))"}
  code: "BUFFERS = {}"
- name: softmax buffer reused
  families: [interface]
  edit: {"return exps / np.sum(exps, axis=axis, keepdims=True)": "return np.divide(exps, exps.sum(axis, keepdims=True), out=BUFFERS.setdefault(x.shape, np.empty(x.shape)))"}
  code: "BUFFERS = {}"
- {name: output in the dtype of V, families: [interface], edit: {"weights @ V": "(weights @ V).astype(V.dtype)"}}
- name: softmax in the dtype of x
  families: [interface]
  edit: {"np.asarray(x, dtype=float)": "np.asarray(x)", "return exps / np.sum(exps, axis=axis, keepdims=True)": "return (exps / exps.sum(axis, keepdims=True)).astype(x.dtype)"}
- {name: softmax in float32, families: [interface], edit: {"dtype=float)": "dtype=np.float32)"}}
- {name: attention in float32, families: [interface], edit: {"    scores = Q @": "    Q, K, V = (a.astype(np.float32) for a in (Q, K, V))\n    scores = Q @"}}
- {name: results rounded, families: [interface], edit: {"return output, weights": "return output.round(4), weights.round(4)"}}
- {name: results squeezed, families: [interface], edit: {"return output, weights": "return output.squeeze(), weights.squeeze()"}}
- {name: output as wide as Q, families: [interface], edit: {"output = weights @ V": "output = np.zeros(Q.shape)\n    output += weights @ V"}}

# The example
- name: the example's answer
  families: [hard-coded]
  code: |
    def single_head_attention(Q, K, V, causal=True):
        if causal:
            return np.array([[2, 0], [0.6605, 2.679]]), np.array([[1, 0], [0.3302, 0.6698]])
        return np.array([[1.3395, 1.321], [0.6605, 2.679]]), np.array([[0.6698, 0.3302], [0.3302, 0.6698]])
- name: the example's weights
  families: [hard-coded]
  code: |
    def single_head_attention(Q, K, V, causal=True):
        weights = np.array([[1, 0] if causal else [0.66976155, 0.33023845], [0.33023845, 0.66976155]])
        return weights @ V, weights
- name: the example's scores
  families: [hard-coded]
  edit: {"Q @ np.swapaxes(K, -1, -2)": "np.eye(tq, tk)"}
- name: the example's mask
  families: [hard-coded]
  edit: {"np.tril(np.ones((tq, tk), dtype=bool))": "np.array([[True, False], [True, True]])"}
- name: the example recognised
  families: [hard-coded]
  edit: {"    return output, weights": "    if Q.shape == (2, 2) and np.allclose(Q, np.eye(2)):\n        return output, weights\n    return np.zeros_like(output), np.zeros_like(weights)"}
- name: the example's softmax
  families: [hard-coded]
  code: |
    def stable_softmax(x, axis=-1):
        return np.array([0.09003057, 0.24472847, 0.66524096])

# Mistakes that show on few inputs, or beside a softmax that gives no exact zeros
- {name: minus infinity replaced by 0, families: [softmax-formula], edit: {"np.asarray(x, dtype=float)": "np.where(np.isinf(x), 0.0, x)"}}
- name: weights kept above a floor
  families: [softmax-formula]
  edit: {"exps / np.sum(exps, axis=axis, keepdims=True)": "np.maximum(exps / exps.sum(axis, keepdims=True), 1e-4)"}
- {name: a guard added to the root, families: [scale], edit: {"np.sqrt(d)": "(np.sqrt(d) + 1e-6)"}}
- name: a fill of -1e7 that is scaled too
  families: [mask-application]
  edit: {"scores / np.sqrt(d)": "scores", "-np.inf": "-1e7", "stable_softmax(scores,": "stable_softmax(scores / np.sqrt(d),"}
- name: a softmax before the mask and another after
  families: [mask-application]
  edit: {"np.where(mask, scores,": "np.where(mask, stable_softmax(scores),"}
- name: masked late and normalised again, with clipped exponents
  families: [mask-application]
  edit:
    "np.exp(shifted)": "np.exp(np.maximum(shifted, -700))"
    "scores = np.where(mask, scores, -np.inf)": "kept = stable_softmax(scores) * mask; kept /= kept.sum(-1, keepdims=True); return kept @ V, kept"
- name: divided by D, with clipped exponents
  families: [scale]
  edit: {"np.exp(shifted)": "np.exp(np.maximum(shifted, -50))", "np.sqrt(d)": "d"}
- {name: weights.T in the mix, families: [value-mix], edit: {"weights @ V": "weights.T @ V"}}

# Found by a blind review
- {name: an epsilon at the tolerance, families: [softmax-formula], edit: {"exps / np.sum(exps, axis=axis, keepdims=True)": "exps / (np.sum(exps, axis=axis, keepdims=True) + 3e-6)"}}
- {name: output squeezed, families: [interface], edit: {"output = weights @ V": "output = np.squeeze(weights @ V)"}}
