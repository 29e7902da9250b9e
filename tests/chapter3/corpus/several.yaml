# Two or more independent mistakes, and helpers that attention reaches by another road.
# Written and labelled by a model, in the format of right.yaml.
- {name: no scale and no mask, families: [scale, mask-missing], edit: {" / np.sqrt(d)": "", "if causal:": "if False:"}}
- {name: divided by D and a weak fill, families: [scale, mask-application], edit: {"np.sqrt(d)": "d", "-np.inf": "-1e4"}}
- {name: divided by D and a fill of 0, families: [scale, mask-application], edit: {"np.sqrt(d)": "d", "-np.inf": "0"}}
- {name: no scale and weights transposed, families: [scale, value-mix], edit: {" / np.sqrt(d)": "", "weights @ V": "weights.mT @ V"}}
- {name: no scale and the wrong axis, families: [scale, softmax-axis], edit: {" / np.sqrt(d)": "", "(scores, axis=-1)": "(scores, axis=-2)"}}
- {name: no scale and no batches, families: [scale, interface], edit: {" / np.sqrt(d)": "", "np.swapaxes(K, -1, -2)": "K.T"}}
- {name: no scale and results swapped, families: [scale, interface], edit: {" / np.sqrt(d)": "", "return output, weights": "return weights, output"}}
- {name: no scale and roles swapped, families: [scale, qkv-roles], edit: {" / np.sqrt(d)": "", "Q @ np.swapaxes(K,": "K @ np.swapaxes(Q,"}}
- {name: roles swapped and no mask, families: [qkv-roles, mask-missing], edit: {"if causal:": "if False:", "Q @ np.swapaxes(K,": "K @ np.swapaxes(Q,"}}
- {name: wrong axis and no mask, families: [softmax-axis, mask-missing], edit: {"if causal:": "if False:", "(scores, axis=-1)": "(scores, axis=-2)"}}
- {name: scores times mask and a wrong mix, families: [mask-application, value-mix], edit: {"np.where(mask, scores, -np.inf)": "scores * mask", "weights @ V": "weights.mT @ V"}}
- name: no scale and a plain softmax of its own
  families: [scale, softmax-unstable]
  edit: {" / np.sqrt(d)": "", "stable_softmax(scores, axis=-1)": "np.exp(scores) / np.exp(scores).sum(-1, keepdims=True)"}
- {name: unstable helper and no scale, families: [softmax-unstable, scale], edit: {"np.exp(shifted)": "np.exp(x)", " / np.sqrt(d)": ""}}
- {name: unstable helper and a weak fill, families: [softmax-unstable, mask-application], edit: {"np.exp(shifted)": "np.exp(x)", "-np.inf": "-1e4"}}
- {name: base two and divided by D, families: [softmax-formula, scale], edit: {"np.exp(shifted)": "2.0**shifted", "np.sqrt(d)": "d"}}
- {name: upper triangle and no scale, families: [mask-shape, scale], edit: {"np.tril(": "np.triu(", " / np.sqrt(d)": ""}}
- {name: upper triangle and a fill of 0, families: [mask-shape, mask-application], edit: {"np.tril(": "np.triu(", "-np.inf": "0"}}
- {name: upper triangle never used, families: [mask-shape, mask-missing], edit: {"np.tril(": "np.triu(", "if causal:": "if False:"}}
- {name: both helpers, families: [softmax-unstable, mask-shape], edit: {"np.exp(shifted)": "np.exp(x)", "np.tril(": "np.triu("}}
- {name: axis ignored and unstable, families: [softmax-axis, softmax-unstable], edit: {"np.exp(shifted)": "np.exp(x)", "axis=axis": "axis=-1"}}
- name: helper of its own axis, and attention over queries
  families: [softmax-unstable, softmax-axis]
  edit: {"np.exp(shifted)": "np.exp(x)", "(scores, axis=-1)": "(scores, axis=-2)"}
- name: all three functions
  families: [softmax-unstable, mask-shape, value-mix]
  edit: {"np.exp(shifted)": "np.exp(x)", "np.tril(": "np.triu(", "weights @ V": "weights.mT @ V"}
- name: an inverted mask made up for, and no scale
  families: [mask-shape, scale]
  edit: {"return np.tril(": "return ~np.tril(", "mask, scores, -np.inf": "mask, -np.inf, scores", " / np.sqrt(d)": ""}
- name: base two, held as a default argument
  families: [softmax-formula]
  edit: {"np.exp(shifted)": "2.0**shifted", "causal=True": "causal=True, softmax=stable_softmax", "= stable_softmax(scores": "= softmax(scores"}
- name: no keepdims, under another name
  families: [softmax-axis]
  edit: {", keepdims=True": "", "= stable_softmax(scores": "= softmax(scores"}
  code: "softmax = stable_softmax"
- name: diagonal hidden, under another name, and no scale
  families: [mask-shape, scale]
  edit: {"dtype=bool))": "dtype=bool), -1)", "mask = causal_mask(": "mask = make_mask(", " / np.sqrt(d)": ""}
  code: "make_mask = causal_mask"
- name: unstable, and copied into attention
  families: [softmax-unstable]
  edit: {"np.exp(shifted)": "np.exp(x)", "stable_softmax(scores, axis=-1)": "np.exp(scores) / np.exp(scores).sum(-1, keepdims=True)"}
- {name: no batches and the wrong axis, families: [interface, softmax-axis], edit: {"np.swapaxes(K, -1, -2)": "K.T", "(scores, axis=-1)": "(scores, axis=-2)"}}
- {name: no batches and weights transposed, families: [interface, value-mix], edit: {"np.swapaxes(K, -1, -2)": "K.T", "weights @ V": "weights.mT @ V"}}
- {name: a weak fill and weights transposed, families: [mask-application, value-mix], edit: {"-np.inf": "-1e4", "weights @ V": "weights.mT @ V"}}
- {name: a fill of 0 and the wrong axis, families: [mask-application, softmax-axis], edit: {"-np.inf": "0", "(scores, axis=-1)": "(scores, axis=-2)"}}
- {name: a mask of numbers never used, families: [interface, mask-missing], edit: {", dtype=bool": "", "if causal:": "if False:"}}
