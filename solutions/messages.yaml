# What the lab's feedback says. A cause's key is its family, a full stop and the mistake;
# `{name}` is the function. All of it is visible at once, so none of it may hold solution code
# or a number of the two-token example.
format: 1

# What `dist` tells the instructor at its end.
dist.variant_0:
  en: |-
    Variant 0 is the chapter's open self-review: students already have its derivation answers.
    For an exam or a retake, get fresh numbers with `make dist VARIANT=1`
    (or `attention-grader dist --variant 1`).
  zh: 第 0 套题是本章公开的自测，学生已经有推导题的答案。考试或补考请用 `make dist VARIANT=1` 生成新的数字。
dist.other_variants:
  en: For a closed-book exam, hold back the practice notebooks, which include a cheat sheet.
  zh: 练习 notebook 含有速查表，闭卷考试前请不要发放。

title.baseline: {en: Baseline weights and output, zh: 基线 weights 与 output}
title.future_zero: {en: Future weights are 0, zh: 未来位置的权重为 0}
title.rows_sum_to_one: {en: Each row of weights sums to 1, zh: 每行权重之和为 1}
title.mask_ablation: {en: Removing the mask changes the output, zh: 去掉 mask 后输出改变}
title.stability: {en: Softmax is stable on large logits, zh: 大 logits 下 softmax 稳定}

hidden.baseline:
  en: On the hidden inputs, causal attention does not keep its contract.
  zh: 在隐藏测试中，因果注意力的结果不符合要求。
hidden.future_zero:
  en: On the hidden inputs, the mask or the weights of future keys are not as they should be.
  zh: 在隐藏测试中，mask 或未来位置的权重不符合要求。
hidden.rows_sum_to_one:
  en: On the hidden inputs, the result is not always a set of weights that sum to 1.
  zh: 在隐藏测试中，有些行的权重之和不是 1。
hidden.mask_ablation:
  en: On the hidden inputs, the result with causal=False is wrong, or no different from causal=True.
  zh: 在隐藏测试中，causal=False 的结果不正确，或与 causal=True 没有区别。
hidden.stability:
  en: On the hidden inputs, large ones included, the softmax does not keep its contract.
  zh: 在隐藏测试（包括很大的 logits）中，softmax 的结果不符合要求。

heatmap.heading: {en: Weights, zh: 权重对比}
heatmap.legend:
  en: "For `Q, K, V = {input}`, with `causal=True`. A row is a query and a column is a key. Darker means more weight."
  zh: "输入为 `Q, K, V = {input}`，`causal=True`。每行是一个 query，每列是一个 key；颜色越深，权重越大。"
heatmap.found: {en: Your weights, zh: 你的 weights}
heatmap.expected: {en: Expected weights, zh: 应有的 weights}

# The public checks name the kind of input on which a function fails.
case.stable_softmax.extreme: {en: logits far from 0, zh: 远离 0 的 logits}
case.blocked: {en: logits that hold -inf, zh: 含有 -inf 的 logits}
case.ties: {en: "equal scores, and scores of exactly 0", zh: 相等的分数和恰好为 0 的分数}
case.large_values: {en: "large values in V, which magnify a small error in the weights", zh: 数值较大的 V（权重的微小误差会被放大）}
case.single_head_attention.extreme: {en: "scores of up to ±1e6", zh: 可达 ±1e6 的分数}

# Roles.
qkv-roles.scores:
  en: "Your scores are computed from {product}, not QKᵀ. Row i, column j should compare query i with key j: each query is matched against every key, and V plays no part until the weights are known."
  zh: "你的 scores 是由 {product} 而不是 QKᵀ 算出的。第 i 行第 j 列应当比较第 i 个 query 和第 j 个 key：每个 query 与所有 key 匹配，V 要等权重算好后才参与。"
qkv-roles.values:
  en: "Your output is a weighted sum of the rows of {matrix}. Q and K only decide the weights; what is read comes from V."
  zh: "你的 output 是对 {matrix} 各行的加权和。Q 和 K 只决定权重，被读取的内容应来自 V。"

# Scale.
scale.divisor:
  en: "Your scores are {found}; they should be divided by √D = {root}, where D is the width of Q and K."
  zh: "你的 scores {found}；应当除以 √D = {root}，D 是 Q 和 K 的最后一维。"
divisor.nothing: {en: not scaled at all, zh: 没有缩放}
divisor.inverse: {en: multiplied by √D, zh: 乘以了 √D}
divisor.example: {en: "divided by √2 whatever D is, which fits only the example", zh: 不论 D 是多少都除以 √2，这只适用于例题}
divisor.size: {en: "divided by {value}, which is {size}", zh: "除以了 {value}，也就是 {size}"}
divisor.other: {en: "divided by {value}", zh: "除以了 {value}"}
scale.after_softmax:
  en: You divide the weights by √D after the softmax, so a row no longer sums to 1. It is the scores that are scaled, before the softmax.
  zh: 你在 softmax 之后才把权重除以 √D，每行之和因此不再是 1。应当在 softmax 之前缩放 scores。
scale.epsilon:
  en: Your divisor is almost √D, but not quite, as if a small number were added to it. Large values in V magnify the difference. D is at least 1, so it needs no guard.
  zh: 你的除数接近 √D 但不完全相等，像是加了一个小量。V 的数值较大时，这点差别会被放大。D 至少为 1，不会除以 0，不需要加这个小量。
scale.root_of_scores:
  en: You take the square root of the scores themselves. Only D goes under the root, and the scores are divided by it.
  zh: 你对 scores 本身开了平方。根号下只有 D，scores 应当除以它。
scale.floored:
  en: Your scaled scores are cut to whole numbers, as `//` does. Divide by √D with `/`.
  zh: 缩放后的 scores 被取整了，`//` 就会这样。请用 `/` 除以 √D。
scale.lengths:
  en: Your weights stay the same when Q is doubled, so the scores are divided by something measured from the data, such as the vectors' lengths. The divisor is the constant √D.
  zh: 把 Q 加倍后你的权重不变，说明 scores 除以了由数据算出的量（例如向量长度）。除数应当是常数 √D。

# Softmax.
softmax-axis.crosswise:
  en: "`{name}` takes a sum or a maximum along the wrong axis, or broadcasts it back along the wrong one. Each row is normalised by itself: check `axis` and `keepdims`."
  zh: "`{name}` 沿错误的轴求和或取最大值，或者把结果广播到了错误的轴上。每一行应当各自归一化：请检查 `axis` 和 `keepdims`。"
softmax-axis.columns:
  en: "In the weights from `{name}`, each column sums to 1 and not each row. A query shares its weight among the keys, so the softmax runs along the last axis."
  zh: "`{name}` 的权重是每一列之和为 1，而不是每一行。每个 query 把权重分配给各个 key，所以 softmax 应沿最后一轴计算。"
softmax-axis.default:
  en: "`{name}` is right when it is given an axis, but its default is not the last axis, -1."
  zh: "指定 axis 时 `{name}` 是对的，但默认值不是最后一轴 -1。"
softmax-axis.ignored:
  en: "`{name}` is right along the last axis of a matrix, but not along this one. The maximum and the sum must both follow `axis`, and keep that axis for broadcasting."
  zh: "`{name}` 沿矩阵的最后一轴是对的，换成这个轴就错了。最大值和求和都要沿 `axis` 进行，并保留该轴以便广播。"
softmax-axis.many_axes:
  en: "`{name}` is right on a matrix, but normalises along the wrong axis when the number of axes is different."
  zh: "`{name}` 对矩阵是对的，但轴数不同时沿错误的轴做了归一化。"
softmax-unstable.overflow:
  en: "`{name}` breaks down on logits far from 0: the exponentials overflow, or all underflow to 0. Each row needs a shift of its own that brings its largest logit to 0."
  zh: "logits 远离 0 时 `{name}` 失效：指数上溢，或全部下溢为 0。每一行都要各自平移，使该行最大的 logit 变为 0。"
softmax-unstable.distorted:
  en: "`{name}` gives wrong weights when logits are large or far apart. Clipping or capping changes their differences, and one shift for the whole array lets small rows underflow; shifting each row by itself does neither."
  zh: "logits 很大或相差很远时，`{name}` 的权重不对。截断会改变 logits 之间的差，整个数组共用一个平移量会让数值小的行下溢；逐行平移则没有这些问题。"
softmax-unstable.minus_infinity:
  en: "`{name}` gives NaN when a logit is -inf. That entry should get weight 0, and the others share the whole weight."
  zh: "某个 logit 为 -inf 时 `{name}` 得到 NaN。该位置的权重应为 0，其余位置的权重之和为 1。"
softmax-formula.minus_infinity:
  en: "`{name}` treats -inf as an ordinary number. That entry should get weight 0, and the others share the whole weight."
  zh: "`{name}` 把 -inf 当成了普通的数。该位置的权重应为 0，其余位置的权重之和为 1。"
softmax-formula.epsilon:
  en: "The weights from `{name}` sum to slightly less than 1, as if a small number were added to the denominator. After the shift the denominator is at least 1, so it needs no guard."
  zh: "`{name}` 的权重之和略小于 1，像是分母里加了一个小量。平移之后分母至少为 1，不会除以 0，不需要加这个小量。"
softmax-formula.denominator:
  en: "`{name}` takes exponentials but does not divide them by their own sum, so the weights do not sum to 1."
  zh: "`{name}` 取了指数，却没有除以这些指数自身的和，所以权重之和不是 1。"
softmax-formula.exponent:
  en: "The weights from `{name}` are proportional to exp({slope}·x). A softmax uses exp(x) itself: check the sign, the base and any extra factor."
  zh: "`{name}` 的权重与 exp({slope}·x) 成正比。softmax 用的是 exp(x) 本身：请检查符号、底数和多余的系数。"
softmax-formula.uniform:
  en: Your weights are all equal, whatever the scores are. They should be the softmax of the scores.
  zh: 无论 scores 是多少，你的权重都相等。权重应当是 scores 的 softmax。
softmax-formula.other:
  en: "The weights from `{name}` are not a softmax. Each weight should be proportional to the exponential of its logit, and the weights should sum to 1."
  zh: "`{name}` 算出的不是 softmax：每个权重应与对应 logit 的指数成正比，且权重之和为 1。"

# Masks.
mask-missing.none:
  en: With causal=True your weights are the same as with causal=False, so queries read future keys. The mask is never applied, or its result is thrown away.
  zh: causal=True 与 causal=False 的权重完全相同，query 读到了未来的 key。mask 没有被使用，或者使用后的结果被丢掉了。
mask-missing.all_true:
  en: "`{name}` is True everywhere, so it hides nothing. Query i may read key j only when j <= i."
  zh: "`{name}` 全为 True，什么也没有遮住。只有 j <= i 时，query i 才能读取 key j。"
mask-shape.inverted:
  en: "The mask in `{name}` is inverted: it marks what is hidden. True means that query i may read key j, which is when j <= i."
  zh: "`{name}` 的 mask 取反了：它标出的是被遮住的位置。True 表示 query i 可以读取 key j，即 j <= i。"
mask-shape.transposed:
  en: "The mask in `{name}` faces the wrong way: a query reads later keys and not earlier ones. Rows are queries, columns are keys, and j <= i may be read."
  zh: "`{name}` 的 mask 方向反了：query 读到的是后面的 key，而不是前面的。行是 query，列是 key，可读取的是 j <= i。"
mask-shape.hides_self:
  en: "The mask in `{name}` hides the diagonal, so the first query has nothing to read. A query may read its own position: j <= i, not j < i."
  zh: "`{name}` 的 mask 遮住了对角线，第一个 query 一个 key 也读不到。query 可以读取自己的位置：是 j <= i，不是 j < i。"
mask-shape.one_ahead:
  en: "The mask in `{name}` lets each query read one key ahead. Only j <= i may be read."
  zh: "`{name}` 的 mask 让每个 query 多读了后面一个 key。只有 j <= i 可以读取。"
mask-shape.bottom_right:
  en: "The mask in `{name}` is aligned to the bottom right corner when Tq and Tk differ. Here the rule is j <= i for all sizes, counted from the top left."
  zh: "Tq 与 Tk 不相等时，`{name}` 的 mask 对齐到了右下角。本章的规则对任何尺寸都是 j <= i，从左上角数起。"
mask-shape.sizes:
  en: "The mask in `{name}` does not fit these sizes. It has a row for each of the Tq queries and a column for each of the Tk keys, and the two can differ."
  zh: "`{name}` 的 mask 不适用于这组尺寸。mask 应有 Tq 行（query）、Tk 列（key），两者可以不相等。"
mask-shape.other:
  en: "The mask in `{name}` has the wrong pattern. Query i may read key j exactly when j <= i."
  zh: "`{name}` 的 mask 遮住的位置不对。当且仅当 j <= i 时，query i 可以读取 key j。"
mask-application.always:
  en: Your attention hides future keys even with causal=False. The flag must decide whether the mask is applied.
  zh: 即使 causal=False，你的注意力也遮住了未来的 key。是否使用 mask 应由这个参数决定。
mask-application.reversed_flag:
  en: Your attention applies the mask with causal=False and not with causal=True. The condition is the wrong way round.
  zh: 你的注意力在 causal=False 时使用 mask，causal=True 时反而不用。条件写反了。
mask-application.elsewhere:
  en: causal=True changes your output but not the weights that you return, so future keys still have weight. The mask belongs on the scores, and those same weights make the output.
  zh: causal=True 改变了 output，却没有改变返回的 weights，未来的 key 仍有权重。mask 应作用在 scores 上，output 也应由同一组权重得到。
mask-application.fails:
  en: Your attention gives a result with causal=False but not with causal=True, so the fault is in the step that applies the mask.
  zh: 你的注意力在 causal=False 时有结果，causal=True 时却没有，问题出在使用 mask 的那一步。
mask-application.after_softmax:
  en: You apply the mask to the weights, after the softmax, so a row no longer sums to 1. Mask the scores, so that the keys that remain share the whole weight.
  zh: 你在 softmax 之后才对权重使用 mask，每行之和因此不再是 1。应当遮住 scores，让剩下的 key 分得全部权重。
mask-application.rows:
  en: The right keys are hidden, but with the mask on your rows no longer sum to 1. The keys that remain must share the whole weight.
  zh: 遮住的位置是对的，但使用 mask 后每行之和不再是 1。剩下的 key 应当分得全部权重。
mask-application.distorts:
  en: The right keys are hidden, but masking also changes how the others compare, as a second softmax does. Mask the scores, and take one softmax.
  zh: 遮住的位置是对的，但使用 mask 后其余 key 之间的比例也变了，做两次 softmax 就会这样。应先遮住 scores，再做一次 softmax。
mask-application.not_excluded:
  en: The mask changes your scores, but future keys still get weight. A score of 0, or one that is only a little lower, is still a score; a hidden key needs -inf.
  zh: mask 改变了 scores，但未来的 key 仍有权重。分数变成 0 或只是略微降低，仍然会分到权重；被遮住的 key 应为 -inf。
mask-application.not_a_number:
  en: Applying the mask turns your weights into NaN. 0 times infinity is NaN, and so is a softmax over +inf; hidden scores should be replaced by -inf, and the others left alone.
  zh: 使用 mask 后权重变成了 NaN。0 乘无穷是 NaN，对 +inf 做 softmax 也是；应把被遮住的分数替换为 -inf，其余保持不变。
mask-application.inverted:
  en: Your attention keeps exactly the keys that the mask should hide, and hides the rest. True in the mask means "may read", and a hidden score must be very low, not very high.
  zh: 你的注意力恰好保留了应当遮住的 key，遮住了其余的。mask 中 True 表示“可以读取”，被遮住的分数应当极低而不是极高。
mask-application.zero_scores:
  en: A key whose score happens to be 0 is hidden too. What is hidden must depend on the positions alone, never on the value of a score.
  zh: 分数恰好为 0 的 key 也被遮住了。遮住哪些 key 只取决于位置，不能取决于分数的值。
mask-application.by_value:
  en: Which keys are hidden changes with the scores, as when a negative score is multiplied by a very low number. A hidden score must be replaced, whatever it was.
  zh: 被遮住的 key 随 scores 而变，例如负的分数乘以很大的负数反而变得很大。不论原来是多少，被遮住的分数都应被直接替换。
mask-application.weak_fill:
  en: The number that you give hidden scores is not low enough. Real scores reach -1e6, and then a future key wins. -inf is always low enough.
  zh: 你给被遮住的分数填的数不够小。正常的分数可能小到 -1e6，这时未来的 key 反而会分到权重。填 -inf 就不会有这个问题。
mask-application.too_late:
  en: A hidden key with a very large score spoils the weights of the others, so it still takes part in the softmax or in its maximum. Hide scores before either is taken.
  zh: 被遮住的 key 分数很大时，其余权重也被破坏了，说明它仍参与了 softmax 或其中的取最大值。应在这两步之前就遮住 scores。

# The output.
value-mix.transposed:
  en: Your output uses the columns of the weights. Output row i is the sum over keys of weight (i, j) times value j, so it uses row i.
  zh: 你的 output 用的是 weights 的列。output 的第 i 行是对各个 key 求和：权重 (i, j) 乘第 j 个 value，所以应当用第 i 行。
value-mix.unmasked:
  en: The weights that you return are masked, but the output is made from unmasked ones, so future values leak into it.
  zh: 你返回的 weights 用了 mask，但 output 是由没有加 mask 的权重算出的，未来的 value 混了进来。
value-mix.scaled:
  en: Your output is divided by √D. Only the scores are scaled; the output is the weighted sum of the values as it is.
  zh: 你的 output 被除以了 √D。只有 scores 需要缩放，output 就是 value 的加权和本身。
value-mix.scores:
  en: Your output mixes the rows of V by the scores. It should mix them by the weights, which are the softmax of the scores.
  zh: 你的 output 是用 scores 对 V 的各行加权的。应当用 weights，也就是 scores 经过 softmax 之后的结果。
value-mix.elementwise:
  en: You multiply the weights and V entry by entry. Each output row is a weighted sum of the rows of V, which is a matrix product.
  zh: 你把 weights 与 V 逐元素相乘了。output 的每一行是 V 各行的加权和，应当用矩阵乘法。
value-mix.batch:
  en: Your output is right for one example but not for a batch. Each example's weights must meet only its own V; `np.dot`, for one, pairs every example with every other.
  zh: 你的 output 对单个样本是对的，有 batch 轴时就错了。每个样本的 weights 只能与它自己的 V 相乘；例如 `np.dot` 会把所有样本两两配对。
value-mix.other:
  en: Your output does not follow from the weights that you return. Each output row should be the sum of the rows of V, weighted by one row of weights, and nothing more.
  zh: 你的 output 与返回的 weights 对不上。output 的每一行应当就是用 weights 的对应行对 V 的各行加权求和。

# The contract.
interface.result_of_stable_softmax:
  en: "`{name}` must return one array of numbers with the shape of x."
  zh: "`{name}` 必须返回一个与 x 同 shape 的数值数组。"
interface.result_of_causal_mask:
  en: "`{name}` must return one bool array of shape (tq, tk)."
  zh: "`{name}` 必须返回一个 shape 为 (tq, tk) 的 bool 数组。"
interface.result_of_single_head_attention:
  en: "`{name}` must return the pair (output, weights), of shapes [..., Tq, Dv] and [..., Tq, Tk]."
  zh: "`{name}` 必须返回 (output, weights) 两项，shape 分别为 [..., Tq, Dv] 和 [..., Tq, Tk]。"
interface.swapped:
  en: "`{name}` returns the weights first. The order is (output, weights)."
  zh: "`{name}` 先返回了 weights。顺序应为 (output, weights)。"
interface.not_the_weights:
  en: "The output of `{name}` is right, but its second result is not the weights that made it: the softmax of the scores, with a row for each query."
  zh: "`{name}` 的 output 是对的，但第二个返回值不是算出它的 weights（scores 的 softmax，每个 query 一行）。"
interface.flag:
  en: "`{name}` must also work when it is called with the keyword causal=False."
  zh: "以关键字参数 causal=False 调用时，`{name}` 也必须正常工作。"
interface.default_causal:
  en: "Called without `causal`, `{name}` must behave as with causal=True."
  zh: "不传 `causal` 时，`{name}` 的行为必须与 causal=True 相同。"
interface.default_axis:
  en: "Called without `axis`, `{name}` must use the last axis."
  zh: "不传 `axis` 时，`{name}` 必须使用最后一轴。"
interface.mask_type:
  en: "`{name}` returns numbers. It must return a bool array, True where a query may read a key."
  zh: "`{name}` 返回的是数值。它必须返回 bool 数组，query 可以读取 key 的位置为 True。"
interface.batch:
  en: "`{name}` does not handle leading batch axes. Tokens and features are always the last two axes; `.T`, `len` and `shape[0]` assume that there are no others."
  zh: "`{name}` 不能处理前面的 batch 轴。token 和特征总是最后两轴；`.T`、`len` 和 `shape[0]` 都假定没有别的轴。"
interface.rank:
  en: "`{name}` must accept an array with any number of axes, and keep its shape."
  zh: "`{name}` 必须接受任意轴数的数组，并保持其 shape。"
interface.unequal:
  en: "`{name}` works only when sizes happen to be equal. Tq, Tk, D and Dv can all differ."
  zh: "`{name}` 只在各尺寸恰好相等时才能工作。Tq、Tk、D 和 Dv 可以各不相同。"
interface.long:
  en: "`{name}` goes wrong on a long axis. Each axis can be up to 256 long."
  zh: "轴较长时 `{name}` 出错。每个轴的长度最多可达 256。"
interface.integers:
  en: "`{name}` goes wrong on integer arrays. What is made from them, by `@` or `np.zeros_like`, holds only integers: no fraction and no -inf can be written into it. Convert to float first."
  zh: "输入为整数数组时 `{name}` 出错。整数数组经过 `@` 或 `np.zeros_like` 后仍是整数数组，写不进小数和 -inf。请先转换为浮点数。"
hard-coded.example:
  en: "`{name}` fits only the two-token example: its numbers or sizes are built in. It must compute the result from its arguments."
  zh: "`{name}` 只适用于 `two_tokens()` 这个例子：例题的数值或尺寸被写死了。结果必须由参数算出。"

# The student's own evidence.
interface.baseline_swapped:
  en: "`baseline_output` and `baseline_weights` hold each other's values. The function returns (output, weights)."
  zh: "`baseline_output` 与 `baseline_weights` 的值互换了。函数返回的顺序是 (output, weights)。"
mask-missing.baseline:
  en: Your function is right, but the baseline was computed without the mask. The baseline is the causal run.
  zh: 你的函数是对的，但基线是在不用 mask 的情况下算出的。基线应当是使用因果 mask 的结果。

# Planted bugs, by the name of their function in solutions/.
bug.no_mask: {en: no mask at all, zh: 完全没有 mask}
bug.mask_faces_future: {en: a mask that faces the wrong way, zh: mask 方向相反}
bug.rows_not_normalised: {en: rows left unnormalised, zh: 各行没有归一化}
bug.masked_after_softmax: {en: the mask applied after the softmax, zh: 在 softmax 之后才使用 mask}
bug.normalised_over_queries: {en: weights normalised over the queries, zh: 沿 query 轴归一化}
bug.always_masks: {en: the mask is on whatever `causal` says, zh: 不论 `causal` 取何值都使用 mask}
bug.never_masks: {en: the mask is off whatever `causal` says, zh: 不论 `causal` 取何值都不用 mask}
bug.overflows: {en: a softmax that overflows on logits of 1000, zh: logits 达到 1000 时 softmax 溢出}
bug.keys_not_transposed: {en: K reshaped instead of transposed, zh: 对 K 用了 reshape 而不是转置}
bug.queries_and_keys_swapped: {en: the Tq and Tk axes swapped, zh: Tq 轴与 Tk 轴互换}
bug.scores_not_scaled: {en: scores not scaled, zh: scores 没有缩放}
bug.weights_over_queries: {en: softmax along the query axis, zh: softmax 沿 query 轴计算}
bug.weights_masked_late: {en: weights masked after the softmax, zh: softmax 之后才遮住权重}
bug.weights_not_normalised: {en: exponentials not divided by their sum, zh: 指数没有除以它们的和}
bug.targets_not_shifted: {en: targets not shifted, zh: target 没有向后错开一位}
bug.future_visible: {en: the whole future visible, zh: 未来位置全部可见}
bug.next_token_visible: {en: the next token visible, zh: 下一个 token 可见}
bug.not_projected_back: {en: heads not projected back to C, zh: 各头的结果没有投影回 C}
bug.concatenated: {en: concatenated instead of added, zh: 用拼接代替了相加}
bug.residual_dropped: {en: the input not added back, zh: 没有加回输入}
bug.merged_without_transpose: {en: reshaped without moving the head axis, zh: 没有移动 head 轴就直接 reshape}
bug.heads_interleaved: {en: features of different heads interleaved, zh: 不同 head 的特征交错排列}
