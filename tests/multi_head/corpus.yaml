# Student-like code, model-written and model-labelled without sight of the grader.
# `family` was added afterwards: the one whose message describes `mistake`.
base: |
  def split_heads(x, heads):
      D = x.shape[-1] // heads
      return x.reshape(*x.shape[:-1], heads, D).swapaxes(-3, -2)

  def merge_heads(x):
      x = x.swapaxes(-3, -2)
      return x.reshape(*x.shape[:-2], x.shape[-2] * x.shape[-1])

  def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
      q = split_heads(x @ W_q, heads)
      k = split_heads(x @ W_k, heads)
      v = split_heads(x @ W_v, heads)
      T, D = q.shape[-2:]
      scores = q @ k.swapaxes(-1, -2) / np.sqrt(D)
      if causal:
          scores = np.where(np.tril(np.ones((T, T), dtype=bool)), scores, -np.inf)
      weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
      weights = weights / weights.sum(axis=-1, keepdims=True)
      return merge_heads(weights @ v) @ W_o

  def layer_norm(x, gain, bias, eps=1e-5):
      mean = x.mean(axis=-1, keepdims=True)
      var = x.var(axis=-1, keepdims=True)
      return (x - mean) / np.sqrt(var + eps) * gain + bias

  def decoder_block(x, attend, feed_forward, norm_1, norm_2):
      x = x + attend(norm_1(x))
      return x + feed_forward(norm_2(x))
right:
- id: all-einsum
  code: |
    def split_heads(x, heads):
        return np.einsum('...thd->...htd', x.reshape(x.shape[:-1] + (heads, -1)))

    def merge_heads(x):
        y = np.einsum('...htd->...thd', x)
        return y.reshape(y.shape[:-2] + (-1,))

    def softmax(z):
        e = np.exp(z - np.max(z, axis=-1, keepdims=True))
        return e / np.einsum('...j->...', e)[..., None]

    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        Q, K, V = [split_heads(np.einsum('...tc,ce->...te', x, W), heads) for W in (W_q, W_k, W_v)]
        S = np.einsum('...id,...jd->...ij', Q, K) / Q.shape[-1] ** 0.5
        if causal:
            i = np.arange(S.shape[-1])
            S = np.where(i[None, :] > i[:, None], -1e9, S)
        O = np.einsum('...ij,...jd->...id', softmax(S), V)
        return np.einsum('...tc,ce->...te', merge_heads(O), W_o)

    def layer_norm(x, gain, bias, eps=1e-5):
        C = x.shape[-1]
        d = x - np.einsum('...c->...', x)[..., None] / C
        var = np.einsum('...c,...c->...', d, d)[..., None] / C
        return gain * d / np.sqrt(var + eps) + bias

    def decoder_block(x, attend, feed_forward, norm_1, norm_2):
        h = np.add(x, attend(norm_1(x)))
        return np.add(h, feed_forward(norm_2(h)))
- id: split-stack-concatenate
  code: |
    def split_heads(x, heads):
        return np.stack(np.split(x, heads, axis=-1), axis=-3)

    def merge_heads(x):
        return np.concatenate([x[..., h, :, :] for h in range(x.shape[-3])], axis=-1)
- id: loop-over-heads-no-split
  code: |
    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        T, C = x.shape[-2], x.shape[-1]
        d = C // heads
        outputs = []
        for h in range(heads):
            cols = slice(h * d, (h + 1) * d)
            q = x @ W_q[:, cols]
            k = x @ W_k[:, cols]
            v = x @ W_v[:, cols]
            s = q @ np.swapaxes(k, -1, -2) / np.sqrt(d)
            if causal:
                for i in range(T):
                    s[..., i, i + 1:] = -np.inf
            p = np.exp(s - s.max(-1, keepdims=True))
            p /= p.sum(-1, keepdims=True)
            outputs.append(p @ v)
        return np.concatenate(outputs, axis=-1) @ W_o
- id: recursive-over-batches
  code: |
    def split_heads(x, heads):
        if x.ndim > 2:
            return np.array([split_heads(item, heads) for item in x])
        T, C = x.shape
        return x.reshape(T, heads, C // heads).transpose(1, 0, 2)

    def merge_heads(x):
        if x.ndim > 3:
            return np.array([merge_heads(item) for item in x])
        return np.hstack(list(x))

    def one_head(q, k, v, causal):
        s = q.dot(k.T) / np.sqrt(q.shape[1])
        if causal:
            s[np.triu_indices(len(s), 1)] = -np.inf
        e = np.exp(s - s.max(axis=1)[:, None])
        return (e / e.sum(axis=1)[:, None]).dot(v)

    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        if x.ndim > 2:
            return np.array([multi_head_attention(item, W_q, W_k, W_v, W_o, heads, causal) for item in x])
        Q = split_heads(x.dot(W_q), heads)
        K = split_heads(x.dot(W_k), heads)
        V = split_heads(x.dot(W_v), heads)
        out = np.array([one_head(q, k, v, causal) for q, k, v in zip(Q, K, V)])
        return merge_heads(out).dot(W_o)

    def layer_norm(x, gain, bias, eps=1e-5):
        if x.ndim > 1:
            return np.array([layer_norm(row, gain, bias, eps) for row in x])
        return gain * (x - x.mean()) / np.sqrt(x.var() + eps) + bias

    def decoder_block(x, attend, feed_forward, norm_1, norm_2):
        attended = attend(norm_1(x))
        middle = attended + x
        fed = feed_forward(norm_2(middle))
        return fed + middle
- id: moveaxis-views
  code: |
    def split_heads(x, heads):
        *lead, T, C = x.shape
        assert C % heads == 0, "C must be divisible by heads"
        return np.moveaxis(x.reshape(*lead, T, heads, C // heads), -2, -3)

    def merge_heads(x):
        *lead, H, T, D = x.shape
        return np.moveaxis(x, -3, -2).reshape(*lead, T, H * D)
- id: additive-mask-1e9
  code: |
    def stable_softmax(a, axis=-1):
        a = a - np.amax(a, axis=axis, keepdims=True)
        return np.exp(a) / np.sum(np.exp(a), axis=axis, keepdims=True)

    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        n = x.shape[-2]
        q, k, v = (split_heads(np.matmul(x, w), heads) for w in (W_q, W_k, W_v))
        mask = (1 - np.tri(n)) * -1e9 if causal else np.zeros((n, n))
        att = stable_softmax(np.matmul(q, k.swapaxes(-2, -1)) / np.sqrt(k.shape[-1]) + mask)
        return np.matmul(merge_heads(np.matmul(att, v)), W_o)
- id: log-sum-exp
  code: |
    def logsumexp(a):
        m = a.max(axis=-1, keepdims=True)
        return m + np.log(np.exp(a - m).sum(axis=-1, keepdims=True))

    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        T, C = x.shape[-2:]
        q = split_heads(x @ W_q, heads) * (C // heads) ** -0.5
        k = split_heads(x @ W_k, heads)
        v = split_heads(x @ W_v, heads)
        logits = q @ k.swapaxes(-1, -2)
        if causal:
            logits += np.triu(np.full((T, T), -np.inf), k=1)
        return merge_heads(np.exp(logits - logsumexp(logits)) @ v) @ W_o
- id: fused-qkv
  code: |
    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        qkv = x @ np.concatenate([W_q, W_k, W_v], axis=1)
        q, k, v = np.split(split_heads(qkv, 3 * heads), 3, axis=-3)
        att = (q @ k.swapaxes(-2, -1)) * (1.0 / np.sqrt(k.shape[-1]))
        if causal:
            future = np.triu(np.ones(att.shape[-2:]), 1).astype(bool)
            att[..., future] = float('-inf')
        att -= att.max(axis=-1, keepdims=True)
        np.exp(att, out=att)
        att /= att.sum(axis=-1, keepdims=True)
        return merge_heads(att @ v) @ W_o
- id: nested-lists
  code: |
    import math

    def split_heads(x, heads):
        x = np.asarray(x)
        if x.ndim > 2:
            return [split_heads(b, heads) for b in x]
        D = x.shape[1] // heads
        return [[row[h * D:(h + 1) * D] for row in x.tolist()] for h in range(heads)]

    def merge_heads(x):
        x = np.asarray(x)
        if x.ndim > 3:
            return [merge_heads(b) for b in x]
        return [[value for head in x for value in head[t].tolist()] for t in range(x.shape[1])]

    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        q = np.array(split_heads(x @ W_q, heads))
        k = np.array(split_heads(x @ W_k, heads))
        v = np.array(split_heads(x @ W_v, heads))
        s = q @ k.swapaxes(-1, -2) / math.sqrt(q.shape[-1])
        if causal:
            s = np.where(np.tri(s.shape[-1]) == 1, s, -math.inf)
        e = np.exp(s - s.max(-1, keepdims=True))
        merged = np.array(merge_heads(e / e.sum(-1, keepdims=True) @ v))
        return (merged @ W_o).tolist()

    def layer_norm(x, gain, bias, eps=1e-5):
        if x.ndim > 1:
            return [layer_norm(r, gain, bias, eps) for r in x]
        row = x.tolist()
        mu = sum(row) / len(row)
        sd = math.sqrt(sum((a - mu) ** 2 for a in row) / len(row) + eps)
        return [g * (a - mu) / sd + b for a, g, b in zip(row, gain, bias)]

    def decoder_block(x, attend, feed_forward, norm_1, norm_2):
        a = x + np.array(attend(np.array(norm_1(x))))
        return (a + np.array(feed_forward(np.array(norm_2(a))))).tolist()
- id: extra-optional-parameters
  code: |
    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True, return_weights=False, scale=None):
        """Self-attention with several heads. Can also hand back the weights for plotting."""
        q, k, v = map(lambda W: split_heads(x @ W, heads), [W_q, W_k, W_v])
        if scale is None:
            scale = 1 / np.sqrt(q.shape[-1])
        s = scale * (q @ k.swapaxes(-1, -2))
        if causal:
            s = np.where(np.tril(np.ones_like(s)) > 0, s, np.finfo(s.dtype).min / 2)
        w = np.exp(s - s.max(-1, keepdims=True))
        w = w / w.sum(-1, keepdims=True)
        y = merge_heads(w @ v) @ W_o
        return (y, w) if return_weights else y

    def layer_norm(x, gain=None, bias=None, eps=1e-5, axis=-1):
        y = (x - np.mean(x, axis, keepdims=True)) / np.sqrt(np.var(x, axis, keepdims=True) + eps)
        if gain is not None:
            y = y * gain
        if bias is not None:
            y = y + bias
        return y

    def decoder_block(x, attend, feed_forward, norm_1, norm_2, dropout=lambda a: a):
        x = x + dropout(attend(norm_1(x)))
        x = x + dropout(feed_forward(norm_2(x)))
        return x
- id: flatten-leading-axes
  code: |
    def split_heads(x, heads):
        lead, (T, C) = x.shape[:-2], x.shape[-2:]
        y = x.reshape(-1, T, heads, C // heads).transpose(0, 2, 1, 3)
        return y.reshape(lead + (heads, T, C // heads))

    def merge_heads(x):
        H, T, D = x.shape[-3:]
        y = x.reshape(-1, H, T, D).transpose(0, 2, 1, 3)
        return y.reshape(x.shape[:-3] + (T, H * D))

    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        shape = x.shape
        T, C = shape[-2:]
        x = x.reshape(-1, T, C)
        Q = split_heads(x @ W_q, heads)  # (B, H, T, D)
        K = split_heads(x @ W_k, heads)
        V = split_heads(x @ W_v, heads)
        A = Q @ K.transpose(0, 1, 3, 2) / np.sqrt(C / heads)
        if causal:
            A = np.where(np.tril(np.ones((1, 1, T, T))) == 0, -1e9, A)
        A = np.exp(A - A.max(axis=3, keepdims=True))
        A = A / A.sum(axis=3, keepdims=True)
        return (merge_heads(A @ V) @ W_o).reshape(shape)

    def layer_norm(x, gain, bias, eps=1e-5):
        rows = x.reshape(-1, x.shape[-1])
        mu = rows.mean(axis=1).reshape(-1, 1)
        var = rows.var(axis=1).reshape(-1, 1)
        return ((rows - mu) / (var + eps) ** 0.5 * gain + bias).reshape(x.shape)

    def decoder_block(x, attend, feed_forward, norm_1, norm_2):
        residual = x
        x = norm_1(x)
        x = attend(x)
        x = x + residual
        residual = x
        x = norm_2(x)
        x = feed_forward(x)
        return x + residual
- id: prefix-instead-of-mask
  code: |
    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        q = split_heads(x @ W_q, heads)
        k = split_heads(x @ W_k, heads)
        v = split_heads(x @ W_v, heads)
        T, D = q.shape[-2:]
        out = np.zeros(q.shape)
        for t in range(T):
            stop = t + 1 if causal else T  # only look at the past
            s = (k[..., :stop, :] * q[..., t:t + 1, :]).sum(-1) / np.sqrt(D)
            w = np.exp(s - s.max(-1, keepdims=True))
            w /= w.sum(-1, keepdims=True)
            out[..., t, :] = (w[..., None] * v[..., :stop, :]).sum(-2)
        return merge_heads(out) @ W_o
- id: in-place-on-a-copy
  code: |
    def layer_norm(x, gain, bias, eps=1e-5):
        y = np.array(x, dtype=float)
        y -= y.mean(-1, keepdims=True)
        y /= np.sqrt((y * y).mean(-1, keepdims=True) + eps)
        y *= gain
        y += bias
        return y

    def decoder_block(x, attend, feed_forward, norm_1, norm_2):
        out = x.astype(np.float64)
        out += attend(norm_1(out))
        out += feed_forward(norm_2(out))
        return out
- id: sublayer-loop
  code: |
    def decoder_block(x, attend, feed_forward, norm_1, norm_2):
        for norm, layer in [(norm_1, attend), (norm_2, feed_forward)]:
            x = x + layer(norm(x))
        return x

    def layer_norm(x, gain, bias, eps=1e-5):
        sigma = np.std(x, axis=-1)[..., np.newaxis]
        mu = np.average(x, axis=-1)[..., np.newaxis]
        return bias + gain * (x - mu) * np.power(sigma ** 2 + eps, -0.5)
- id: preallocated-slices
  code: |
    def split_heads(x, heads):
        T, C = x.shape[-2:]
        D = int(C / heads)
        out = np.zeros(list(x.shape[:-2]) + [heads, T, D])
        for h in range(heads):
            out[..., h, :, :] = x[..., h * D:h * D + D]
        return out

    def merge_heads(x):
        H, T, D = x.shape[-3:]
        out = np.empty(list(x.shape[:-3]) + [T, H * D])
        for h in range(H):
            out[..., h * D:h * D + D] = x[..., h, :, :]
        return out
- id: sum-of-head-projections
  code: |
    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        T, C = x.shape[-2:]
        D = C // heads
        total = 0
        pieces = zip(np.hsplit(W_q, heads), np.hsplit(W_k, heads), np.hsplit(W_v, heads), np.vsplit(W_o, heads))
        for wq, wk, wv, wo in pieces:
            s = (x @ wq) @ (x @ wk).swapaxes(-1, -2) / D ** 0.5
            if causal:
                s = np.where(np.tri(T, dtype=bool), s, -1e30)
            e = np.exp(s - s.max(-1, keepdims=True))
            total = total + (e @ (x @ wv)) / e.sum(-1, keepdims=True) @ wo
        return total
wrong:
- id: split-reshape-only
  family: head-layout
  function: split_heads
  mistake: A reshape straight to [..., H, T, D] is taken to move the head axis, so no transpose is made.
  code: |
    def split_heads(x, heads):
        *batch, T, C = x.shape
        return np.reshape(x, (*batch, heads, T, C // heads))
- id: split-strided
  family: head-layout
  function: split_heads
  mistake: Columns are dealt to the heads in turn rather than in consecutive blocks.
  code: |
    def split_heads(x, heads):
        parts = []
        for h in range(heads):
            parts.append(x[..., h::heads])
        return np.stack(parts, axis=-3)
- id: split-one-batch-axis
  family: interface
  function: split_heads
  mistake: The input is assumed to have exactly one batch axis.
  code: |
    def split_heads(x, heads):
        B, T, C = x.shape
        head_dim = C // heads
        return x.reshape(B, T, heads, head_dim).transpose(0, 2, 1, 3)
- id: split-head-axis-not-moved
  family: head-layout
  function: split_heads
  mistake: The head axis is left after the time axis.
  code: |
    def split_heads(x, heads):
        new_shape = x.shape[:-1] + (heads, x.shape[-1] // heads)
        return x.reshape(new_shape)
- id: split-heads-first
  family: head-layout
  function: split_heads
  mistake: The heads are stacked on the very first axis, ahead of the batch axes.
  code: |
    def split_heads(x, heads):
        return np.array(np.split(x, heads, axis=-1))
- id: split-heads-as-size
  family: head-layout
  function: split_heads
  mistake: The heads argument is taken for the size of a head rather than the number of heads.
  code: |
    def split_heads(x, heads):
        n = x.shape[-1] // heads
        y = x.reshape(list(x.shape[:-1]) + [n, heads])
        return np.moveaxis(y, -2, -3)
- id: merge-reshape-only
  family: head-layout
  function: merge_heads
  mistake: The array is reshaped to [..., T, C] without first moving the head axis back.
  code: |
    def merge_heads(x):
        H, T, D = x.shape[-3:]
        return x.reshape(x.shape[:-3] + (T, H * D))
- id: merge-interleaved
  family: head-layout
  function: merge_heads
  mistake: The head axis is moved to the very end, so the heads' columns are interleaved.
  code: |
    def merge_heads(x):
        y = np.einsum('...htd->...tdh', x)
        return y.reshape(*y.shape[:-2], -1)
- id: merge-one-batch-axis
  family: interface
  function: merge_heads
  mistake: The input is assumed to have exactly one batch axis.
  code: |
    def merge_heads(x):
        batch, n_heads, seq_len, d = x.shape
        x = np.transpose(x, (0, 2, 1, 3))
        return x.reshape(batch, seq_len, n_heads * d)
- id: merge-averages
  family: head-layout
  function: merge_heads
  mistake: Merging is taken to mean averaging the heads rather than joining them.
  code: |
    def merge_heads(x):
        # combine all heads into one
        return np.mean(x, axis=-3)
- id: merge-first-axis-is-heads
  family: interface
  function: merge_heads
  mistake: The first axis is assumed to be the head axis, which holds only without a batch.
  code: |
    def merge_heads(x):
        return np.concatenate([head for head in x], axis=-1)
- id: scale-by-model-width
  family: scale
  function: multi_head_attention
  mistake: Scores are divided by the root of the full width C rather than of the head size.
  code: |
    def softmax(z):
        z = z - z.max(axis=-1, keepdims=True)
        return np.exp(z) / np.exp(z).sum(axis=-1, keepdims=True)

    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        T, d_model = x.shape[-2:]
        Q, K, V = x @ W_q, x @ W_k, x @ W_v
        Q, K, V = split_heads(Q, heads), split_heads(K, heads), split_heads(V, heads)
        scores = np.matmul(Q, np.swapaxes(K, -2, -1)) / np.sqrt(d_model)
        if causal:
            scores = scores + np.triu(np.ones((T, T)), k=1) * -1e9
        return merge_heads(softmax(scores) @ V) @ W_o
- id: no-scale
  family: scale
  function: multi_head_attention
  mistake: The scores are not scaled at all.
  code: |
    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        q, k, v = [split_heads(x @ W, heads) for W in (W_q, W_k, W_v)]
        s = np.einsum('...qd,...kd->...qk', q, k)
        if causal:
            s = np.where(np.tri(x.shape[-2], dtype=bool), s, -np.inf)
        p = np.exp(s - s.max(-1, keepdims=True))
        p /= p.sum(-1, keepdims=True)
        return merge_heads(np.einsum('...qk,...kd->...qd', p, v)) @ W_o
- id: scale-without-root
  family: scale
  function: multi_head_attention
  mistake: Scores are divided by the head size rather than its square root.
  code: |
    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        d_k = x.shape[-1] // heads
        results = []
        for q, k, v in zip(*(np.split(x @ W, heads, -1) for W in (W_q, W_k, W_v))):
            a = q @ k.swapaxes(-1, -2) / d_k
            if causal:
                rows, cols = np.triu_indices(x.shape[-2], 1)
                a[..., rows, cols] = -np.inf
            a = np.exp(a - np.max(a, -1, keepdims=True))
            results.append(a / np.sum(a, -1, keepdims=True) @ v)
        return np.concatenate(results, -1) @ W_o
- id: never-masks
  family: mask
  function: multi_head_attention
  mistake: The causal mask is never applied.
  code: |
    def attention(q, k, v):
        s = q @ np.swapaxes(k, -1, -2) / np.sqrt(q.shape[-1])
        e = np.exp(s - np.max(s, axis=-1, keepdims=True))
        return (e / np.sum(e, axis=-1, keepdims=True)) @ v

    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        out = attention(split_heads(x @ W_q, heads), split_heads(x @ W_k, heads), split_heads(x @ W_v, heads))
        return merge_heads(out) @ W_o
- id: always-masks
  family: mask
  function: multi_head_attention
  mistake: The mask is applied even when causal is False.
  code: |
    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        T = x.shape[-2]
        queries = split_heads(x @ W_q, heads)
        keys = split_heads(x @ W_k, heads)
        values = split_heads(x @ W_v, heads)
        wei = queries @ keys.swapaxes(-2, -1) * keys.shape[-1] ** -0.5
        tril = np.tril(np.ones((T, T)))
        wei = np.where(tril == 0, float('-inf'), wei)
        wei = np.exp(wei - wei.max(-1, keepdims=True))
        wei = wei / wei.sum(-1, keepdims=True)
        return merge_heads(wei @ values) @ W_o
- id: mask-after-softmax
  family: mask
  function: multi_head_attention
  mistake: Future weights are zeroed after the softmax, so rows no longer sum to one.
  code: |
    def my_softmax(a):
        b = np.exp(a - a.max(-1)[..., None])
        return b / b.sum(-1)[..., None]

    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        q, k, v = (split_heads(x @ w, heads) for w in [W_q, W_k, W_v])
        probs = my_softmax(q @ k.swapaxes(-1, -2) / np.sqrt(q.shape[-1]))
        if causal:
            probs = np.tril(probs)
        return merge_heads(probs @ v) @ W_o
- id: mask-hides-the-past
  family: mask
  function: multi_head_attention
  mistake: The wrong triangle is masked, so tokens see the future and not the past.
  code: |
    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        Q = split_heads(np.dot(x, W_q), heads)
        K = split_heads(np.dot(x, W_k), heads)
        V = split_heads(np.dot(x, W_v), heads)
        S = Q @ np.moveaxis(K, -1, -2) / np.sqrt(K.shape[-1])
        if causal:
            pos = np.arange(x.shape[-2])
            S[..., pos[:, None] > pos[None, :]] = -1e9
        E = np.exp(S - S.max(axis=-1, keepdims=True))
        return np.dot(merge_heads((E / E.sum(axis=-1, keepdims=True)) @ V), W_o)
- id: mask-hides-diagonal
  family: mask
  function: multi_head_attention
  mistake: The mask includes the diagonal, so a token cannot attend to itself.
  code: |
    def causal_mask(n):
        return np.triu(np.ones((n, n), dtype=bool))

    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        q, k, v = [split_heads(x @ m, heads) for m in (W_q, W_k, W_v)]
        logits = q @ k.swapaxes(-1, -2) / q.shape[-1] ** 0.5
        if causal:
            logits = np.where(causal_mask(x.shape[-2]), -1e9, logits)
        logits -= logits.max(-1, keepdims=True)
        w = np.exp(logits) / np.exp(logits).sum(-1, keepdims=True)
        return merge_heads(w @ v) @ W_o
- id: mask-multiplies-scores
  family: mask
  function: multi_head_attention
  mistake: Future scores are set to zero, as though a zero score gave a zero weight.
  code: |
    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        T, C = x.shape[-2:]
        mask = np.tril(np.ones((T, T))) if causal else np.ones((T, T))
        qkv = x @ np.hstack([W_q, W_k, W_v])
        q, k, v = [split_heads(part, heads) for part in np.split(qkv, 3, axis=-1)]
        s = mask * (q @ k.swapaxes(-1, -2)) / np.sqrt(C // heads)
        e = np.exp(s - s.max(axis=-1, keepdims=True))
        return merge_heads(e @ v / e.sum(axis=-1, keepdims=True)) @ W_o
- id: softmax-over-queries
  family: softmax
  function: multi_head_attention
  mistake: The softmax runs over the queries rather than the keys.
  code: |
    def softmax(x, axis):
        ex = np.exp(x - np.max(x, axis=axis, keepdims=True))
        return ex / np.sum(ex, axis=axis, keepdims=True)

    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        q = split_heads(x @ W_q, heads)
        k = split_heads(x @ W_k, heads)
        v = split_heads(x @ W_v, heads)
        s = np.einsum('...hid,...hjd->...hij', q, k) / np.sqrt(q.shape[-1])
        if causal:
            s += np.triu(np.full(s.shape[-2:], -np.inf), 1)
        return merge_heads(softmax(s, axis=-2) @ v) @ W_o
- id: softmax-unstable
  family: softmax
  function: multi_head_attention
  mistake: The softmax does not subtract the maximum, so large scores overflow.
  code: |
    def softmax(s):
        return np.exp(s) / np.exp(s).sum(axis=-1, keepdims=True)

    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        Qh, Kh, Vh = (split_heads(x @ W, heads) for W in (W_q, W_k, W_v))
        T, D = Qh.shape[-2:]
        s = Qh @ Kh.swapaxes(-1, -2) / np.sqrt(D)
        if causal:
            s = np.where(np.triu(np.ones((T, T)), 1), -np.inf, s)
        return merge_heads(softmax(s) @ Vh) @ W_o
- id: weights-transposed
  family: projection
  function: multi_head_attention
  mistake: The weights are applied as x @ W.T, as in a PyTorch linear layer.
  code: |
    def linear(x, W):
        return x @ W.T

    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        q = split_heads(linear(x, W_q), heads)
        k = split_heads(linear(x, W_k), heads)
        v = split_heads(linear(x, W_v), heads)
        a = q @ k.swapaxes(-1, -2) / np.sqrt(q.shape[-1])
        if causal:
            a = np.where(np.tri(a.shape[-1]) > 0, a, -1e9)
        a = np.exp(a - np.logaddexp.reduce(a, axis=-1, keepdims=True))
        return linear(merge_heads(a @ v), W_o)
- id: no-output-projection
  family: projection
  function: multi_head_attention
  mistake: The joined heads are returned without applying W_o.
  code: |
    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        T, C = x.shape[-2:]
        D = C // heads
        Q, K, V = x @ W_q, x @ W_k, x @ W_v
        out = np.zeros(x.shape)
        for start in range(0, C, D):
            c = slice(start, start + D)
            s = Q[..., c] @ K[..., c].swapaxes(-1, -2) / np.sqrt(D)
            if causal:
                s[..., ~np.tri(T, dtype=bool)] = -np.inf
            w = np.exp(s - s.max(-1, keepdims=True))
            out[..., c] = w / w.sum(-1, keepdims=True) @ V[..., c]
        return out
- id: queries-and-keys-swapped
  family: projection
  function: multi_head_attention
  mistake: The scores are K times Q transposed, so queries and keys trade roles.
  code: |
    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        p = {name: split_heads(x @ W, heads) for name, W in zip('qkv', (W_q, W_k, W_v))}
        sim = p['k'] @ p['q'].swapaxes(-1, -2)
        sim = sim / np.sqrt(p['k'].shape[-1])
        if causal:
            sim = np.where(np.tril(np.ones_like(sim, dtype=bool)), sim, -np.inf)
        num = np.exp(sim - sim.max(-1, keepdims=True))
        den = num.sum(-1, keepdims=True)
        return merge_heads((num / den) @ p['v']) @ W_o
- id: single-head
  family: head-layout
  function: multi_head_attention
  mistake: The projections are never split, so one wide head is computed whatever heads is.
  code: |
    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        Q = x @ W_q
        K = x @ W_k
        V = x @ W_v
        scores = Q @ K.swapaxes(-1, -2) / np.sqrt(K.shape[-1])
        if causal:
            scores += np.triu(np.ones(scores.shape[-2:]), 1) * -1e9
        A = np.exp(scores - np.max(scores, axis=-1, keepdims=True))
        A /= np.sum(A, axis=-1, keepdims=True)
        return A @ V @ W_o
- id: attention-one-batch-axis
  family: interface
  function: multi_head_attention
  mistake: The keys are transposed with a fixed four-axis order, which needs exactly one batch axis.
  code: |
    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        q = split_heads(x @ W_q, heads)  # B, H, T, D
        k = split_heads(x @ W_k, heads)
        v = split_heads(x @ W_v, heads)
        att = np.matmul(q, k.transpose(0, 1, 3, 2)) / np.sqrt(q.shape[-1])
        if causal:
            att = np.where(np.tri(x.shape[-2], dtype=bool), att, -1e9)
        att = np.exp(att - att.max(-1, keepdims=True))
        y = np.matmul(att / att.sum(-1, keepdims=True), v)
        return merge_heads(y) @ W_o
- id: mask-fill-too-small
  family: mask
  function: multi_head_attention
  mistake: A fill of -1e4 is taken to be below every real score.
  code: |
    NEG = -10000.0

    def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):
        q, k, v = [split_heads(x @ W, heads) for W in [W_q, W_k, W_v]]
        w = q @ k.swapaxes(-1, -2) / np.sqrt(v.shape[-1])
        if causal:
            b = np.tri(w.shape[-1])
            w = w * b + NEG * (1 - b)
        w = np.exp(w - w.max(-1, keepdims=True))
        return merge_heads(w / w.sum(-1, keepdims=True) @ v) @ W_o
- id: unbiased-variance
  family: norm-statistics
  function: layer_norm
  mistake: The variance divides by C - 1 rather than C.
  code: |
    def layer_norm(x, gain, bias, eps=1e-5):
        n = x.shape[-1]
        centered = x - x.sum(axis=-1, keepdims=True) / n
        variance = (centered ** 2).sum(axis=-1, keepdims=True) / (n - 1)
        return gain * centered / np.sqrt(variance + eps) + bias
- id: eps-outside-root
  family: norm-epsilon
  function: layer_norm
  mistake: Eps is added to the standard deviation rather than to the variance.
  code: |
    def layer_norm(x, gain, bias, eps=1e-5):
        mean = x.mean(-1, keepdims=True)
        std = x.std(-1, keepdims=True)
        return gain * (x - mean) / (std + eps) + bias
- id: eps-hard-coded
  family: norm-epsilon
  function: layer_norm
  mistake: The eps argument is ignored in favour of a constant 1e-5.
  code: |
    def layer_norm(x, gain, bias, eps=1e-5):
        d = x - np.mean(x, axis=-1, keepdims=True)
        x_hat = d / np.sqrt(np.mean(np.square(d), axis=-1, keepdims=True) + 1e-5)
        return x_hat * gain + bias
- id: norm-over-time
  family: norm-axis
  function: layer_norm
  mistake: Each feature is normalised across the tokens rather than each token across its features.
  code: |
    def layer_norm(x, gain, bias, eps=1e-5):
        mu = np.expand_dims(np.mean(x, axis=-2), -2)
        sigma2 = np.expand_dims(np.var(x, axis=-2), -2)
        z = (x - mu) / (sigma2 + eps) ** 0.5
        return z * gain + bias
- id: norm-over-everything
  family: norm-axis
  function: layer_norm
  mistake: One mean and one variance are taken over the whole array.
  code: |
    def layer_norm(x, gain, bias, eps=1e-5):
        normalized = (x - np.mean(x)) / np.sqrt(np.var(x) + eps)
        return gain * normalized + bias
- id: norm-no-root
  family: norm-statistics
  function: layer_norm
  mistake: The centred input is divided by the variance rather than its root.
  code: |
    def layer_norm(x, gain, bias, eps=1e-5):
        stats = dict(axis=-1, keepdims=True)
        out = (x - x.mean(**stats)) / (x.var(**stats) + eps)
        out = out * gain
        return out + bias
- id: norm-bias-before-gain
  family: norm-affine
  function: layer_norm
  mistake: The bias is added before the gain is applied.
  code: |
    def standardize(a, eps):
        a = a - a.mean(-1, keepdims=True)
        return a / np.sqrt((a ** 2).mean(-1, keepdims=True) + eps)

    def layer_norm(x, gain, bias, eps=1e-5):
        return gain * (standardize(x, eps) + bias)
- id: norm-in-place
  family: interface
  function: layer_norm
  mistake: The mean is subtracted in place, which changes the caller's array.
  code: |
    def layer_norm(x, gain, bias, eps=1e-5):
        x = np.asarray(x, dtype=float)
        x -= x.mean(axis=-1, keepdims=True)
        scale = np.sqrt(x.var(axis=-1, keepdims=True) + eps)
        return x / scale * gain + bias
- id: post-norm
  family: block-order
  function: decoder_block
  mistake: Each norm is applied after its residual sum, as in the original Transformer.
  code: |
    def decoder_block(x, attend, feed_forward, norm_1, norm_2):
        # add & norm
        out1 = norm_1(x + attend(x))
        out2 = norm_2(out1 + feed_forward(out1))
        return out2
- id: no-residuals
  family: residual
  function: decoder_block
  mistake: The layers are chained with no residual connections.
  code: |
    def decoder_block(x, attend, feed_forward, norm_1, norm_2):
        for step in (norm_1, attend, norm_2, feed_forward):
            x = step(x)
        return x
- id: no-second-residual
  family: residual
  function: decoder_block
  mistake: The feed-forward layer has no residual connection.
  code: |
    def decoder_block(x, attend, feed_forward, norm_1, norm_2):
        attn_out = attend(norm_1(x))
        hidden = x + attn_out
        output = feed_forward(norm_2(hidden))
        return output
- id: residual-from-normed
  family: residual
  function: decoder_block
  mistake: The residuals add the normalised array rather than the one before the norm.
  code: |
    def decoder_block(x, attend, feed_forward, norm_1, norm_2):
        x = norm_1(x)
        x = x + attend(x)
        x = norm_2(x)
        x = x + feed_forward(x)
        return x
- id: second-residual-from-input
  family: residual
  function: decoder_block
  mistake: The second residual adds the block's input rather than the result of the first half.
  code: |
    def decoder_block(x, attend, feed_forward, norm_1, norm_2):
        skip = x
        y = attend(norm_1(x)) + skip
        y = feed_forward(norm_2(y)) + skip
        return y
- id: norms-swapped
  family: block-order
  function: decoder_block
  mistake: The attention gets norm_2 and the feed-forward layer gets norm_1.
  code: |
    def sublayer(x, f, norm):
        return x + f(norm(x))

    def decoder_block(x, attend, feed_forward, norm_1, norm_2):
        return sublayer(sublayer(x, attend, norm_2), feed_forward, norm_1)
- id: block-in-place
  family: interface
  function: decoder_block
  mistake: The residuals are added with +=, which changes the caller's array.
  code: |
    def decoder_block(x, attend, feed_forward, norm_1, norm_2):
        x += attend(norm_1(x))
        x += feed_forward(norm_2(x))
        return x
- id: norm-no-affine
  family: norm-affine
  function: layer_norm
  mistake: The gain and bias are never applied.
  code: |
    def layer_norm(x, gain, bias, eps=1e-5):
        return np.apply_along_axis(lambda r: (r - r.mean()) / np.sqrt(r.var() + eps), -1, x)
