# The lab as a careful student writes it. Every entry of the corpus edits or overrides `functions`.
functions: |
  import math
  import numpy as np

  def stable_softmax(x, axis=-1):
      x = np.asarray(x, dtype=float)
      shifted = x - np.max(x, axis=axis, keepdims=True)
      exps = np.exp(shifted)
      return exps / np.sum(exps, axis=axis, keepdims=True)

  def causal_mask(tq, tk):
      return np.tril(np.ones((tq, tk), dtype=bool))

  def single_head_attention(Q, K, V, causal=True):
      tq, tk, d = Q.shape[-2], K.shape[-2], Q.shape[-1]
      scores = Q @ np.swapaxes(K, -1, -2)
      scores = scores / np.sqrt(d)
      if causal:
          mask = causal_mask(tq, tk)
          scores = np.where(mask, scores, -np.inf)
      weights = stable_softmax(scores, axis=-1)
      output = weights @ V
      return output, weights

# The chapter's five classic checks, on its two tokens.
evidence: |
  def two_tokens():
      return np.eye(2), np.eye(2), np.array([[2.0, 0.0], [0.0, 4.0]])

  def check_future_zero(attention):
      _, weights = attention(*two_tokens())
      assert np.allclose(np.triu(weights, 1), 0)

  def check_rows_sum_to_one(attention):
      _, weights = attention(*two_tokens())
      assert np.allclose(np.sum(weights, axis=-1), 1)

  def check_mask_ablation(attention):
      masked, _ = attention(*two_tokens(), causal=True)
      unmasked, _ = attention(*two_tokens(), causal=False)
      assert not np.allclose(masked[0], unmasked[0])

  def check_stable_softmax(softmax):
      weights = softmax(np.array([1000.0, 1001.0, 1002.0]))
      assert np.isfinite(weights).all() and np.isclose(np.sum(weights), 1)

  baseline_output, baseline_weights = single_head_attention(*two_tokens())
