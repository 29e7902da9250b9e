# The code of independent students, model-written. Each name has its ways, the usual ones first.
#
#   «a|b»      one of these, the earlier more often
#   @rule      a way of that entry of `rules`
#   $name      the student's own name for something: one of that entry of `names`
#   <kind ..>  numbers, as in `grammar.py`
names:
  s: [scores, s, logits, att, sim, raw, energy, qk, attn_scores, dots]
  w: [weights, w, probs, attn, A, p, alpha, attn_weights, W]
  e: [e, exp_x, exps, ex, numer, num, exp_vals, z]
  m: [m, x_max, mx, top, max_val, peak, c]
  d: [d, D, d_k, dim, depth, width]
  o: [out, output, y, result, ctx, res, O]
  k: [mask, allowed, keep, tri, visible, M]
  r: [rng, gen, rs, random]
  t: [expected, want, ref, target, truth, correct]
  g: [got, result, actual, val, ans]
rules:
  note: ["", "", "", "  # @remark"]
  remark:
    - «subtract|take away|remove» the «max|maximum|largest value» «first|for stability|so exp does not overflow»
    - «shape|now|gives» «[..., Tq, Tk]|(Tq, Tk)|batch x query x key»
    - «check|make sure|verify» «this|the result|the values» «by hand|against the notes|once more|is fine»
    - «注意|记得|这里要»«减去最大值|转置最后两维|除以根号 D|保留维度»«|，否则会出错|，防止溢出»
    - «TODO|note|NB» «clean up|try a bigger input|ask in office hours|see the slides»
  doc: ["", "", "\n    \"\"\"«Compute|Return|Do|Calculate» «the result|what the task asks|this step» «with NumPy|in a stable way|for any batch shape|as in the lecture».\"\"\""]
  root: ["np.sqrt($d)", "$d ** 0.5", "math.sqrt($d)", "np.sqrt(float($d))", "np.power($d, 0.5)"]
  kt: ["np.swapaxes(K, -1, -2)", "K.swapaxes(-2, -1)", "np.moveaxis(K, -1, -2)", "K.mT"]
  low: ["-np.inf", "-1e9", "float('-inf')", "-1e30", "-1e12"]
  qkv:
    - Q, K, V = two_tokens()
    - "$r = np.random.default_rng(<seed>)\n    Q, K, V = «$r.normal(size=(3, <3 7>, <2 8>))|$r.standard_normal((3, <3 7>, <2 8>))|$r.uniform(-1, 1, (3, 2, <3 6>, <2 5>))»"
    - "np.random.seed(<seed>)\n    T, $d = <3 8>, <2 8>\n    Q = np.random.randn(T, $d)\n    K = np.random.randn(T, $d)\n    V = np.random.«randn|rand»(T, «$d|<2 6>»)"
    - "Q = np.array(<matrix 3 2>)\n    K = «Q.copy()|np.array(<matrix 3 2>)|Q[::-1]»\n    V = «np.array(<matrix 3 2>)|np.eye(3)|np.arange(6.0).reshape(3, 2)»"
    - "Q = K = V = «np.eye(<2 5>)|np.arange(12.0).reshape(4, 3) / <5 12>|np.sin(np.arange(20.0)).reshape(5, 4)»"
    - "$r = np.random.RandomState(<seed>)\n    Q, K, V = [$r.«randn|rand»(<3 6>, <2 6>) for _ in range(3)]"
  why: ["", "", ", $w", ", '«wrong|bad|unexpected» «weights|values|result»'", ", \"«the check failed|something is off|this should not happen|结果不对»\""]
  show: ["print($g)", "print('«got|result|output|value»', $g)", "print($g.shape, $g)", "print(np.round($g, <2 4>))", "print(f'{$g.shape=}')"]
  same: ["assert np.allclose($g, $t)", "np.testing.assert_allclose($g, $t, atol=1e-<5 9>)", "assert np.abs($g - $t).max() < 1e-<5 9>", "assert np.isclose($g, $t).all()"]
  shape: ["", "assert $g.shape == $t.shape\n    ", "assert np.shape($g) == np.shape($t), $g.shape\n    "]
  split: ["x.reshape(*x.shape[:-1], heads, «-1|x.shape[-1] // heads»)", "np.reshape(x, x.shape[:-1] + (heads, «x.shape[-1] // heads|-1»))", "x.reshape(list(x.shape[:-1]) + [heads, int(x.shape[-1] / heads)])"]
functions:
  stable_softmax:
    - |
      def stable_softmax(x, axis=-1):@doc
          «x = np.asarray(x, dtype=float)|x = np.array(x, dtype=np.float64)|x = x * 1.0|x = x.astype(float)»
          $m = «np.max(x, axis=axis, keepdims=True)|x.max(axis, keepdims=True)|np.expand_dims(np.amax(x, axis), axis)»@note
          $e = «np.exp(x - $m)|np.e ** (x - $m)|np.exp(np.subtract(x, $m))»
          return «$e / $e.sum(axis=axis, keepdims=True)|$e / np.expand_dims(np.sum($e, axis), axis)|np.divide($e, np.sum($e, axis=axis, keepdims=True))|$e * (1 / $e.sum(axis, keepdims=True))»
    - |
      def stable_softmax(x, axis=-1):@doc
          $e = np.exp(x - np.max(x, axis=axis, keepdims=True))@note
          return $e / np.sum($e, axis=axis, keepdims=True)
    - |
      def stable_softmax(x, axis=-1):
          $s = «np.moveaxis|np.swapaxes»(np.«asarray|array»(x, float), axis, -1)
          $e = np.exp($s - «$s.max(-1)[..., None]|$s.max(axis=-1, keepdims=True)»)
          $e /= «$e.sum(-1)[..., None]|$e.sum(axis=-1, keepdims=True)»@note
          return np.«moveaxis|swapaxes»($e, -1, axis)
    - |
      def stable_softmax(x, axis=-1):@doc
          def one(row):
              $e = «np.exp(row - row.max())|np.array([math.exp(v - max(row)) for v in row])»
              return $e / «$e.sum()|sum($e)|math.fsum($e)»
          return np.apply_along_axis(one, axis, «x|np.asarray(x, float)|x + 0.0»)
  causal_mask:
    - |
      def causal_mask(tq, tk):@doc
          return «np.tril(np.ones((tq, tk), dtype=bool))|np.tri(tq, tk, dtype=bool)|np.tril(np.ones((tq, tk))).astype(bool)|np.arange(tq)[:, None] >= np.arange(tk)|~np.triu(np.ones((tq, tk), bool), 1)|np.tril(np.ones([tq, tk])) == 1»
    - |
      def causal_mask(tq, tk):
          $k = «np.zeros((tq, tk), dtype=bool)|np.full((tq, tk), False)»
          for i in range(tq):@note
              «$k[i, : i + 1] = True|for j in range(tk):
                  $k[i, j] = j <= i|for j in range(min(i + 1, tk)):
                  $k[i][j] = True»
          return $k
    - |
      def causal_mask(tq, tk):@doc
          «i, j = np.indices((tq, tk))|j, i = np.meshgrid(range(tk), range(tq))|i, j = np.ogrid[:tq, :tk]»
          return «j <= i|i - j >= 0|np.less_equal(j, i)»
  single_head_attention:
    - |
      def single_head_attention(Q, K, V, causal=True):@doc
          $d = «Q.shape[-1]|K.shape[-1]|np.shape(Q)[-1]»
          $s = «Q @ @kt|np.matmul(Q, @kt)|np.einsum('...id,...jd->...ij', Q, K)|(Q[..., None, :] * K[..., None, :, :]).sum(-1)» / «@root»@note
          if causal:
              $k = causal_mask(«Q.shape[-2], K.shape[-2]|*$s.shape[-2:]|$s.shape[-2], $s.shape[-1]»)
              «$s = np.where($k, $s, @low)|$s[..., ~$k] = @low|$s = $s + np.where($k, 0, @low)|$s = np.where(np.logical_not($k), @low, $s)»@note
          $w = stable_softmax($s«, axis=-1|»)
          $o = «$w @ V|np.matmul($w, V)|np.einsum('...ij,...jd->...id', $w, V)»
          return $o, $w
    - |
      def single_head_attention(Q, K, V, causal=True):@doc
          «Q, K, V = np.asarray(Q), np.asarray(K), np.asarray(V)|Q, K, V = map(np.asarray, (Q, K, V))|Q, K, V = [np.array(a, dtype=float) for a in [Q, K, V]]»
          tq, $d = Q.shape[-2:]
          tk = «K|V».shape[-2]
          $k = causal_mask(tq, tk) if causal else «np.ones((tq, tk), dtype=bool)|np.full((tq, tk), True)|True»
          $s = «(Q / @root) @ @kt|(Q @ @kt) * (1 / @root)»@note
          $w = stable_softmax(np.where($k, $s, @low))
          return «$w @ V|np.matmul($w, V)», $w
    - |
      def single_head_attention(Q, K, V, causal=True):
          $d = Q.shape[-1]
          $s = «np.zeros|np.empty»(«Q.shape[:-1] + (K.shape[-2],)|(*Q.shape[:-1], K.shape[-2])»)
          for i in range(Q.shape[-2]):
              for j in range(K.shape[-2]):@note
                  if causal and «j > i|i < j|not j <= i»:
                      $s[..., i, j] = @low
                  else:
                      $s[..., i, j] = «np.sum(Q[..., i, :] * K[..., j, :], axis=-1)|np.einsum('...d,...d', Q[..., i, :], K[..., j, :])» / @root
          $w = stable_softmax($s)
          return $w @ V, $w
  check_future_zero:
    - |
      def check_future_zero(attention):@doc
          @qkv
          «_, $w = attention(Q, K, V, causal=True)|$o, $w = attention(Q, K, V)|$w = attention(Q, K, V, True)[1]»@note
          «assert np.allclose(np.triu($w, 1), 0)@why|assert (np.triu($w, k=1) == 0).all()@why|assert np.all($w[..., ~causal_mask(*$w.shape[-2:])] == 0)@why|for i in range($w.shape[-2]):
              assert «np.all($w[..., i, i + 1 :] == 0)|$w[..., i, i + 1 :].sum() < 1e-<6 12>|not $w[..., i, i + 1 :].any()»|assert np.array_equal($w, np.tril($w))@why|assert np.count_nonzero(np.triu($w, 1)) == 0»
  check_rows_sum_to_one:
    - |
      def check_rows_sum_to_one(attention):@doc
          @qkv
          «_, $w = attention(Q, K, V)|$w = attention(Q, K, V, causal=True)[1]»@note
          «assert np.allclose($w.sum(axis=-1), 1)@why|np.testing.assert_allclose($w.sum(-1), 1.0)|assert np.abs($w.sum(-1) - 1).max() < 1e-<6 9>@why|for row in $w.reshape(-1, $w.shape[-1]):
              assert «abs(sum(row) - 1) < 1e-<5 9>|math.isclose(row.sum(), 1)»|assert np.allclose($w @ np.ones($w.shape[-1]), 1)»
    - |
      def check_rows_sum_to_one(attention):
          @qkv
          for flag in «(True, False)|[False, True]»:
              $g = attention(Q, K, V, causal=flag)[1].sum(axis=-1)@note
              assert np.allclose($g, «1|np.ones_like($g)|np.ones($g.shape)»)
  check_mask_ablation:
    - |
      def check_mask_ablation(attention):@doc
          @qkv
          «a, _ = attention(Q, K, V, causal=True)
          b, _ = attention(Q, K, V, causal=False)|a = attention(Q, K, V)[0]
          b = attention(Q, K, V, False)[0]|a, b = [attention(Q, K, V, causal=c)[0] for c in (True, False)]»@note
          «assert not np.allclose(a[..., 0, :], b[..., 0, :])|assert np.abs(a - b)[..., 0, :].max() > 1e-<3 8>|assert np.linalg.norm(a[..., 0, :] - b[..., 0, :]) > 1e-<3 6>|assert np.allclose(a[..., 0, :], V[..., 0, :])
          assert not np.allclose(b[..., 0, :], V[..., 0, :])|assert (a != b).any()»
  check_stable_softmax:
    - |
      def check_stable_softmax(softmax):@doc
          x = np.array(«[1000.0, 1001.0, 1002.0]|[1000.0, 1000.0]|<large 3>|[<large 2>, <large 2>]|<large 4>»)
          $w = softmax(x)@note
          assert «np.isfinite($w).all()|not np.isnan($w).any()|np.all($w >= 0) and np.all($w <= 1)»@why
          assert «np.allclose($w.sum(axis=-1), 1)|np.allclose($w, softmax(x - x.max()))|abs($w.sum(-1) - 1).max() < 1e-<6 9>|np.allclose($w, softmax(x - 1000))»
    - |
      def check_stable_softmax(softmax):
          small = «np.arange(<3 6>) * 1.0|np.linspace(0, <1 4>, <3 7>)|np.array(<matrix 1 3>)»
          $t = np.exp(small) / np.exp(small).sum()
          $g = softmax(small + «1000|1e4|5000|1e5»)@note
          @same
  probe_scores:
    - |
      def probe_scores(scores):@doc
          «Q = np.ones((1, 2, <3 6>))
          K = np.ones((1, 3, Q.shape[-1]))|Q = np.array([<matrix 2 2>])
          K = np.array([<matrix 3 2>])|$r = np.random.default_rng(<seed>)
          Q, K = $r.normal(size=(2, <2 4>, 4)), $r.normal(size=(2, <5 7>, 4))|Q = np.arange(6.0).reshape(1, 2, 3)
          K = np.«ones|zeros»((1, <4 6>, 3))»
          $d = Q.shape[-1]
          $g = scores(Q, K)@note
          @show
          «assert $g.shape == (len(Q), Q.shape[1], K.shape[1])|assert $g.shape[-2:] == (Q.shape[-2], K.shape[-2])|$t = Q @ @kt / @root
          @shape@same»
  probe_weights:
    - |
      def probe_weights(weights):@doc
          x = «np.array(<matrix 3 3>)|np.zeros((3, 3))|np.arange(9.0).reshape(3, 3)|np.random.default_rng(<seed>).normal(size=(3, 3)) * <2 50>»
          $k = «np.tril(np.ones((3, 3), dtype=bool))|causal_mask(3, 3)|np.tri(3) > 0»@note
          $g = weights(x, $k).sum(«axis=-1|1»)
          $t = np.ones(«3|len(x)»)
          @show
          @same
  probe_training_pairs:
    - |
      def probe_training_pairs(training_pairs):@doc
          tokens = «np.arange(<4 9>)|np.array(<tokens 5>)|np.array([1, 2, 3, 4])|np.arange(<4 7>) * <2 10>»
          x, y, $k = training_pairs(tokens)@note
          print(«x, y|x, y, $k|list(zip(x, y))|'inputs', x, 'labels', y»)
          assert «np.array_equal(y, tokens[1:])|(x[1:] == y[:-1]).all()|list(y) == list(tokens)[1:]|all(y[i] == tokens[i + 1] for i in range(len(y)))»
          assert «not np.triu($k, 1).any()|not $k[0, 1]|($k == causal_mask(len(x), len(x))).all()|$k.sum() == len(x) * (len(x) + 1) // 2»
  probe_residual:
    - |
      def probe_residual(residual):@doc
          B, T, C, inner = <1 2>, <2 4>, <3 6>, <2 8>
          x = «np.ones((B, T, C))|np.zeros((B, T, C))|np.arange(B * T * C * 1.0).reshape(B, T, C)»
          heads = «np.ones((B, T, inner))|np.full((B, T, inner), <2 5>.0)|np.random.default_rng(<seed>).random((B, T, inner))»
          W_o = «np.ones((inner, C))|np.eye(inner, C)|np.ones((inner, C)) / inner»@note
          $g = residual(x, heads, W_o)
          @show
          «assert $g.shape == x.shape|$t = x + heads @ W_o
          @shape@same»
  probe_merge_heads:
    - |
      def probe_merge_heads(merge_heads):@doc
          B, H, T, $d = <1 2>, <2 3>, <2 5>, <2 4>
          heads = «np.arange(B * H * T * $d).reshape(B, H, T, $d)|np.random.default_rng(<seed>).normal(size=(B, H, T, $d))|np.arange(B * H * T * $d, dtype=float).reshape((B, H, T, -1)) + 1»
          $g = merge_heads(heads)@note
          @show
          «$t = heads.transpose(0, 2, 1, 3).reshape(B, T, «H * $d|-1»)
          @shape@same|assert np.allclose($g[0, 0], heads[0, :, 0].«ravel|flatten»())|for h in range(H):
              assert np.allclose($g[..., h * $d : (h + 1) * $d], heads[:, h])|$t = np.concatenate(«list(heads.swapaxes(0, 1))|[heads[:, h] for h in range(H)]», axis=-1)
          @same»
  split_heads:
    - |
      def split_heads(x, heads):@doc
          $o = @split@note
          return «$o.swapaxes(-2, -3)|np.moveaxis($o, -2, -3)|np.einsum('...thd->...htd', $o)|np.swapaxes($o, $o.ndim - 3, $o.ndim - 2)»
    - |
      def split_heads(x, heads):@doc
          $d = x.shape[-1] // heads
          return np.stack(«np.split(x, heads, axis=-1)|[x[..., h * $d : (h + 1) * $d] for h in range(heads)]|[x[..., at : at + $d] for at in range(0, x.shape[-1], $d)]», axis=-3)
  merge_heads:
    - |
      def merge_heads(x):@doc
          $o = «x.swapaxes(-2, -3)|np.moveaxis(x, -3, -2)|np.einsum('...htd->...thd', x)»@note
          return $o.reshape(«*$o.shape[:-2], -1|$o.shape[:-2] + (-1,)|*$o.shape[:-2], $o.shape[-2] * $o.shape[-1]»)
    - |
      def merge_heads(x):
          return np.concatenate(«[x[..., h, :, :] for h in range(x.shape[-3])]|list(np.moveaxis(x, -3, 0))», axis=-1)@note
  multi_head_attention:
    - |
      def multi_head_attention(x, W_q, W_k, W_v, W_o, heads, causal=True):@doc
          «Q = split_heads(x @ W_q, heads)
          K = split_heads(x @ W_k, heads)
          V = split_heads(x @ W_v, heads)|Q, K, V = [split_heads(np.matmul(x, W), heads) for W in [W_q, W_k, W_v]]|Q, K, V = split_heads(np.dot(x, W_q), heads), split_heads(np.dot(x, W_k), heads), split_heads(np.dot(x, W_v), heads)»
          «T, $d = Q.shape[-2:]|T, $d = x.shape[-2], x.shape[-1] // heads»
          $s = «Q @ @kt|np.einsum('...id,...jd->...ij', Q, K)|np.matmul(Q, @kt)» / «@root»@note
          if causal:
              $k = «np.tril(np.ones((T, T), dtype=bool))|np.tri(T) == 1|np.arange(T)[:, None] >= np.arange(T)»
              «$s = np.where($k, $s, @low)|$s[..., ~$k] = @low|$s = $s + np.where($k, 0, @low)»
          $e = np.exp($s - «$s.max(axis=-1, keepdims=True)|np.amax($s, -1)[..., None]»)@note
          $w = $e / «$e.sum(axis=-1, keepdims=True)|$e.sum(-1)[..., np.newaxis]»
          return «merge_heads($w @ V) @ W_o|np.dot(merge_heads(np.matmul($w, V)), W_o)»
  layer_norm:
    - |
      def layer_norm(x, gain, bias, eps=1e-5):@doc
          $m = «x.mean(axis=-1, keepdims=True)|np.sum(x, -1, keepdims=True) / x.shape[-1]|np.average(x, axis=-1)[..., None]»
          var = «x.var(axis=-1, keepdims=True)|((x - $m) ** 2).mean(axis=-1, keepdims=True)|np.square(x - $m).sum(-1, keepdims=True) / x.shape[-1]|x.std(-1, keepdims=True) ** 2»@note
          $o = «(x - $m) / np.sqrt(var + eps)|(x - $m) * (var + eps) ** -0.5|np.divide(x - $m, (var + eps) ** 0.5)»
          return gain * $o + bias
  decoder_block:
    - |
      def decoder_block(x, attend, feed_forward, norm_1, norm_2):@doc
          «x = x + attend(norm_1(x))
          return x + feed_forward(norm_2(x))|for layer, norm in [(attend, norm_1), (feed_forward, norm_2)]:
              x = x + layer(norm(x))
          return x|$o = np.add(x, attend(norm_1(x)))
          return np.add($o, feed_forward(norm_2($o)))»
  check_split:
    - |
      def check_split(split):@doc
          T, H, $d = <2 5>, <2 4>, <2 5>
          x = «np.arange(T * H * $d).reshape(T, H * $d)|np.random.default_rng(<seed>).normal(size=(T, H * $d))|np.linspace(0, <1 9>, T * H * $d).reshape(T, -1)»
          $g = split(x, H)@note
          «for h in range(H):
              assert np.allclose($g[h], x[:, h * $d : (h + 1) * $d])|$t = x.reshape(T, H, $d).transpose(1, 0, 2)
          @shape@same|assert np.allclose($g[0], x[:, :$d])|assert np.allclose(np.hstack(list($g)), x)»
    - |
      def check_split(split):
          x = np.array(<matrix 3 4>)
          $t = np.«stack|array»([x[:, :2], x[:, 2:]])
          $g = split(x, 2)@note
          @shape@same
  check_causal:
    - |
      def check_causal(attention):@doc
          $r = np.random.«default_rng|RandomState»(<seed>)
          T, C = <3 7>, «4|6|8»
          x = $r.«normal|uniform»(size=(T, C))
          Ws = «[$r.normal(size=(C, C)) for _ in range(4)]|[np.eye(C)] * 4|$r.normal(size=(4, C, C)) / <2 5>»
          y = «x.copy()|np.array(x)»
          «y[-1] += <1 10>|y[-1] = $r.normal(size=C)|y[T - 1, :] *= -<1 4>»@note
          $g = attention(x, *Ws, 2«|, causal=True»)[«:-1|0|: T - 1»]
          $t = attention(y, *Ws, 2)[: len($g)] if $g.ndim > 1 else attention(y, *Ws, 2)[0]
          @same
  check_layer_norm:
    - |
      def check_layer_norm(norm):@doc
          x = «np.array(<matrix 2 4>)|np.random.default_rng(<seed>).normal(<1 5>, <2 6>, (<2 5>, 4))|np.arange(12.0).reshape(3, 4) ** 2»
          $o = norm(x, «np.ones(4), np.zeros(4)|np.ones(x.shape[-1]), np.zeros(x.shape[-1])»)@note
          assert «np.allclose($o.mean(axis=-1), 0, atol=1e-<4 7>)|np.abs($o.mean(-1)).max() < 1e-<4 7>|np.allclose($o.sum(axis=1), 0)»
          assert «np.allclose($o.std(axis=-1), 1, atol=1e-<2 3>)|np.abs($o.var(-1) - 1).max() < 0.01|np.allclose(($o ** 2).mean(axis=1), 1, rtol=1e-2)»
scratch:
  - "np.set_printoptions(precision=<2 5>«|, suppress=True»)"
  - "print(np.exp(«0.7071|1 / np.sqrt(2)») / (1 + np.exp(«0.7071|2 ** -0.5»)))"
  - "trial = np.random.«rand|randn»(<2 5>, <2 6>)\nprint(trial.«sum|mean|max»(axis=«-1|0»)«|.shape»)"
  - ""
