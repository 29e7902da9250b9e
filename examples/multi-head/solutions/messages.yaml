# What the feedback says. A mistake's key is its family, a full stop and a name of its own.
# `{name}` is the student's function. None of this may hold solution code.
format: 1

title.split_heads: {en: Splitting into heads, zh: 拆分多头}
title.merge_heads: {en: Merging the heads, zh: 合并多头}
title.multi_head_attention: {en: Multi-head attention, zh: 多头注意力}
title.layer_norm: {en: Layer norm, zh: LayerNorm}
title.decoder_block: {en: The decoder block, zh: Decoder Block}
title.check_split: {en: Your check of the split, zh: 对拆分的检查}
title.check_causal: {en: Your check of causality, zh: 对因果性的检查}
title.check_layer_norm: {en: Your check of layer norm, zh: 对 LayerNorm 的检查}
title.shape_split: {en: After the split, zh: 拆分后的 shape}
title.shape_merged: {en: After the merge, zh: 合并后的 shape}
title.shape_elements: {en: Elements after the split, zh: 拆分后的元素总数}
title.hand_mean: {en: The mean, zh: 均值}
title.hand_variance: {en: The variance, zh: 方差}
title.hand_normed: {en: The normalised token, zh: 归一化后的 token}

# The contract.
interface.result_of_split_heads:
  en: "`{name}` must return one array of shape [..., H, T, D], where H is `heads` and D = C / H."
  zh: "`{name}` 必须返回一个 shape 为 [..., H, T, D] 的数组，其中 H 是 `heads`，D = C / H。"
interface.result_of_merge_heads:
  en: "`{name}` must turn [..., H, T, D] into one array of shape [..., T, H × D]."
  zh: "`{name}` 必须把 [..., H, T, D] 变成一个 shape 为 [..., T, H × D] 的数组。"
interface.result_of_multi_head_attention:
  en: "`{name}` must return one array with the shape of x, [..., T, C], and nothing beside it."
  zh: "`{name}` 只应返回一个数组，shape 与 x 相同，即 [..., T, C]。"
interface.default:
  en: "`{name}` is right when every argument is given, but its default is wrong. `causal` defaults to True, and `eps` to 1e-5."
  zh: "给出全部参数时 `{name}` 是对的，但默认值不对。`causal` 默认为 True，`eps` 默认为 1e-5。"
interface.epsilon:
  en: "`{name}` goes wrong when the variance is small or `eps` is changed. The `eps` that is passed in is added to the variance, under the root."
  zh: 方差很小或 `eps` 改变时 `{name}` 出错。应把传入的 `eps` 加到方差上，再一起开平方。

# Splitting and merging.
head-layout.split-by-reshape:
  en: "`{name}` reshapes straight to [H, T, D], so a head gets numbers of the wrong tokens. A reshape cannot move an axis: cut the last axis into H and D, and then transpose H in front of T."
  zh: "`{name}` 直接 reshape 成了 [H, T, D]，各个头拿到的是别的 token 的数。reshape 不能移动轴：应先把最后一轴拆成 H 和 D，再把 H 转置到 T 的前面。"
head-layout.merge-by-reshape:
  en: "`{name}` merges the heads by a reshape alone, so a row mixes several tokens. Transpose T back in front of H first, and then join H and D."
  zh: "`{name}` 合并多头时只做了 reshape，一行里混进了多个 token 的数。应先把 T 转置回 H 的前面，再合并 H 和 D。"
head-layout.split-interleaved:
  en: "In `{name}`, the heads take turns at the columns, so they are interleaved. Head h has the D neighbouring columns from h·D: the last axis is cut into (H, D), not (D, H)."
  zh: "`{name}` 把各列轮流分给了各个头。第 h 个头应取从 h·D 开始的连续 D 列：最后一轴要拆成 (H, D)，而不是 (D, H)。"
head-layout.merge-interleaved:
  en: "`{name}` interleaves the columns of different heads. Each head's D columns stay together, so the axes are T, H, D in that order before they are joined."
  zh: "`{name}` 把不同头的列交错排在了一起。每个头的 D 列应当相邻，所以合并前轴的顺序是 T、H、D。"
head-layout.tokens-first:
  en: "`{name}` cuts the last axis but leaves the axes as [T, H, D]. Transpose H in front of T, so that each head is a matrix with a row for each token."
  zh: "`{name}` 拆开了最后一轴，但轴的顺序仍是 [T, H, D]。应把 H 转置到 T 的前面，这样每个头就是一个矩阵，每行对应一个 token。"
head-layout.heads-as-width:
  en: "`{name}` takes `heads` for the width of a head, so H and D are swapped. It is the number of heads, and D = C / H."
  zh: "`{name}` 把 `heads` 当成了每个头的宽度，H 和 D 弄反了。它是头的个数，D = C / H。"
head-layout.reversed:
  en: "`{name}` has the heads in reverse order. Head 0 belongs to the first D columns."
  zh: "`{name}` 把各个头的顺序排反了。第 0 个头对应最前面的 D 列。"
head-layout.wrong-axes:
  en: "`{name}` transposes the wrong axes. The result is [..., H, T, D]: only H and T change places, and D stays last."
  zh: "`{name}` 转置的轴不对。结果应为 [..., H, T, D]：只交换 H 和 T，D 始终在最后。"
head-layout.before-batch:
  en: "`{name}` puts the head axis in front of the batch axes. It belongs third from the end: [..., H, T, D]."
  zh: "`{name}` 把 head 轴放到了 batch 轴的前面。它应是倒数第三轴：[..., H, T, D]。"
head-layout.split-tokens:
  en: "`{name}` shares out the tokens among the heads. Every head sees all tokens; it is the columns that are shared out."
  zh: "`{name}` 把 token 分给了各个头。每个头都要看到全部 token，被分开的是列。"
head-layout.columns:
  en: "`{name}` gives the heads overlapping columns. Head h starts at column h·D."
  zh: "`{name}` 分给各个头的列有重叠。第 h 个头应从第 h·D 列开始。"
head-layout.averaged:
  en: "`{name}` adds or averages the heads. They are laid side by side, so that the width is H × D again and nothing is lost."
  zh: "`{name}` 把各个头相加或取了平均。应把它们并排拼接，宽度回到 H × D，不丢失任何信息。"
head-layout.not-joined:
  en: "`{name}` moves T in front of H but leaves H and D apart. Join them into one axis."
  zh: "`{name}` 把 T 移到了 H 前面，但 H 和 D 仍是两个轴，还要把它们合成一个。"
head-layout.along-tokens:
  en: "`{name}` stacks the heads along the token axis. They are laid side by side along the last axis."
  zh: "`{name}` 沿 token 轴拼接了各个头，应当沿最后一轴拼接。"
head-layout.one-head:
  en: "`{name}` attends once over all C columns, as a single head. Split Q, K and V, so that each head has weights of its own."
  zh: "`{name}` 在全部 C 列上只做了一次注意力，相当于单头。应拆分 Q、K、V，让每个头有自己的权重。"
head-layout.order:
  en: "`{name}` keeps all the numbers but puts them in the wrong places. Head h is columns h·D to (h+1)·D of every token: check the order of your reshape and transpose."
  zh: "`{name}` 返回的数值都对，但位置不对。第 h 个头是每个 token 的第 h·D 到 (h+1)·D 列：请检查 reshape 和转置的顺序。"
head-layout.other:
  en: "`{name}` is right with one head and wrong with several. Check how the heads are split, scaled and merged."
  zh: "`{name}` 单头时正确，多头时出错。请检查各个头的拆分、缩放与合并。"

# Projections.
projection.transposed:
  en: "`{name}` applies a weight matrix transposed. Every projection here is `x @ W`, unlike PyTorch's Linear."
  zh: "`{name}` 把权重矩阵转置后再相乘了。这里每个投影都是 `x @ W`，与 PyTorch 的 Linear 不同。"
projection.on-the-left:
  en: "`{name}` multiplies by a weight matrix from the left, which mixes tokens. Every projection is `x @ W`."
  zh: "`{name}` 把权重矩阵乘在了左边，这样混合的是各个 token。每个投影都应是 `x @ W`。"
projection.skipped:
  en: "`{name}` uses x itself in place of a projection. Each of Q, K and V is x times its own matrix."
  zh: "`{name}` 直接用了 x，漏掉了投影。Q、K、V 都应是 x 乘以各自的矩阵。"
projection.swapped:
  en: In `{name}`, Q and K have changed places, so the scores are transposed. Row i, column j compares query i with key j.
  zh: "`{name}` 中 Q 和 K 的位置互换了，scores 因此被转置。第 i 行第 j 列比较的应是第 i 个 query 和第 j 个 key。"
projection.reused:
  en: "`{name}` makes Q, K or V with another's matrix. Q comes from W_q, K from W_k and V from W_v."
  zh: "`{name}` 计算 Q、K、V 时用错了矩阵。Q 来自 W_q，K 来自 W_k，V 来自 W_v。"
projection.values:
  en: "`{name}` mixes the keys or the queries in place of the values. What the weights mix is V, which comes from W_v."
  zh: "`{name}` 加权汇总的是 key 或 query，而不是 value。被汇总的应是由 W_v 得到的 V。"
projection.no-output:
  en: "`{name}` returns the merged heads without the output projection, W_o. That is the step which lets the heads combine."
  zh: "`{name}` 合并多头后直接返回，漏掉了输出投影 W_o。各个头的信息要靠这一步才能融合。"
projection.output:
  en: "`{name}` is right when W_o is the identity, so the output projection is at fault. It is applied once, to the merged heads."
  zh: W_o 为单位矩阵时 `{name}` 是对的，问题出在输出投影。它只作用一次，作用在合并后的结果上。
projection.other:
  en: "`{name}` is right when every W is the identity, so a projection is at fault. Check which matrix goes where, and on which side."
  zh: 所有 W 都是单位矩阵时 `{name}` 是对的，问题出在投影。请检查每个矩阵用在了哪里、乘在哪一侧。

# Scores, softmax and mask.
scores.not-transposed:
  en: "`{name}` does not transpose K, or reshapes it instead. The scores need K's last two axes swapped."
  zh: "`{name}` 没有转置 K，或者用 reshape 代替了转置。计算 scores 需要交换 K 的最后两轴。"
scores.all-axes-reversed:
  en: "`{name}` reverses all the axes of K, as `.T` does, and so moves the head axis too. Swap only the last two."
  zh: "`{name}` 像 `.T` 那样颠倒了 K 的全部轴，head 轴也被移动了。只应交换最后两轴。"
scores.weights-transposed:
  en: "`{name}` mixes the values with the transposed weights. Output i uses row i of the weights."
  zh: "`{name}` 用转置后的权重汇总了 value。第 i 个输出应使用权重的第 i 行。"
scores.other:
  en: "`{name}` is right when all scores are 0, so the fault is in how the scores are computed or turned into weights."
  zh: scores 全为 0 时 `{name}` 是对的，问题出在 scores 的计算或由它得到权重的那一步。
scale.none:
  en: "`{name}` does not scale the scores. Divide them by √D before the softmax."
  zh: "`{name}` 没有缩放 scores。应在 softmax 之前除以 √D。"
scale.full-width:
  en: "`{name}` divides the scores by √C, the whole width. A head's dot product has only D = C / H terms, so divide by √D."
  zh: "`{name}` 把 scores 除以了 √C，即总宽度的平方根。每个头的点积只有 D = C / H 项，应除以 √D。"
scale.no-root:
  en: "`{name}` divides the scores by D. Their spread grows as √D, so that is the divisor."
  zh: "`{name}` 把 scores 除以了 D。分数的波动按 √D 增长，应除以 √D。"
scale.multiplied:
  en: "`{name}` multiplies the scores by √D. They should be divided by it."
  zh: "`{name}` 把 scores 乘以了 √D，应当是除以 √D。"
scale.heads:
  en: "`{name}` divides the scores by the root of the number of heads. The divisor is √D, the root of one head's width."
  zh: "`{name}` 把 scores 除以了头数的平方根。除数应是 √D，D 是每个头的宽度。"
scale.tokens:
  en: "`{name}` divides the scores by the root of the number of tokens. The divisor is √D, the root of one head's width."
  zh: "`{name}` 把 scores 除以了 token 数的平方根。除数应是 √D，D 是每个头的宽度。"
scale.late:
  en: "`{name}` divides by √D after the softmax. It is the scores that are scaled, before it."
  zh: "`{name}` 在 softmax 之后才除以 √D。应在 softmax 之前缩放 scores。"
scale.other:
  en: "`{name}` scales the scores by the wrong number. Divide them once by √D, where D = C / H."
  zh: "`{name}` 缩放 scores 用的数不对。应当只除以一次 √D，其中 D = C / H。"
softmax.over-queries:
  en: In `{name}`, the softmax runs over the queries. Each query shares its weight among the keys, so it runs along the last axis.
  zh: "`{name}` 的 softmax 是沿 query 轴做的。每个 query 把权重分给各个 key，所以应沿最后一轴。"
softmax.other-axis:
  en: In `{name}`, the softmax runs over the heads or over several axes at once. Each row of each head sums to 1 by itself.
  zh: "`{name}` 的 softmax 是沿 head 轴或同时沿多个轴做的。每个头的每一行应各自加起来等于 1。"
softmax.keepdims:
  en: In `{name}`, the softmax's maxima or sums are broadcast along the wrong axis. Keep that axis with `keepdims=True`.
  zh: "`{name}` 中 softmax 的最大值或行和被广播到了错误的轴上。请用 `keepdims=True` 保留该轴。"
softmax.missing:
  en: "`{name}` mixes the values by the scores themselves. A softmax must first turn them into weights."
  zh: "`{name}` 直接用 scores 汇总了 value。应先用 softmax 把它们变成权重。"
softmax.not-normalised:
  en: "`{name}` takes exponentials but does not divide them by their row's sum."
  zh: "`{name}` 取了指数，却没有除以所在行的总和。"
softmax.row-sums:
  en: "`{name}` gives a multiple of the right result, as when a row of weights does not sum to 1. Check the softmax's denominator, and that nothing is scaled afterwards."
  zh: "`{name}` 的结果与正确结果差一个倍数，通常是每行权重之和不为 1。请检查 softmax 的分母，以及之后是否又做了缩放。"
softmax.twice:
  en: "`{name}` takes the softmax twice. Once is enough."
  zh: "`{name}` 做了两次 softmax，只需要一次。"
softmax.unstable:
  en: The softmax in `{name}` overflows or underflows on large scores. Subtract each row's own maximum first.
  zh: scores 很大时，`{name}` 中的 softmax 上溢或下溢。应先让每一行减去该行的最大值。
mask.missing:
  en: "With causal=True, `{name}` gives the same as with causal=False: the mask is never applied, so tokens read the future."
  zh: causal=True 时 `{name}` 的结果与 causal=False 相同：mask 没有生效，token 读到了未来位置。
mask.always:
  en: "`{name}` hides the future even with causal=False. The flag must decide whether the mask is applied."
  zh: 即使 causal=False，`{name}` 也遮住了未来位置。是否使用 mask 应由这个参数决定。
mask.reversed-flag:
  en: "`{name}` masks with causal=False and not with causal=True. The condition is the wrong way round."
  zh: "`{name}` 在 causal=False 时使用 mask，causal=True 时反而不用。条件写反了。"
mask.transposed:
  en: "The mask in `{name}` faces the wrong way: it hides the past and shows the future. Query i may read key j when j <= i."
  zh: "`{name}` 的 mask 方向反了：遮住的是前面的位置，未来位置反而可见。j <= i 时 query i 才能读取 key j。"
mask.inverted:
  en: "The mask in `{name}` is inverted: it hides exactly what may be read. Query i may read key j when j <= i."
  zh: "`{name}` 的 mask 取反了：遮住的恰好是可以读取的位置。j <= i 时 query i 才能读取 key j。"
mask.hides-self:
  en: "The mask in `{name}` hides the diagonal too. A token may read itself: j <= i, not j < i."
  zh: "`{name}` 的 mask 把对角线也遮住了。token 可以读取自己：是 j <= i，不是 j < i。"
mask.one-ahead:
  en: The mask in `{name}` lets each token read one token ahead. Only j <= i may be read.
  zh: "`{name}` 的 mask 让每个 token 多读了后面一个。只有 j <= i 可以读取。"
mask.zero:
  en: "`{name}` sets hidden scores to 0, or adds a mask of 0 and 1, so they still get weight. A hidden score must become -inf."
  zh: "`{name}` 把要遮住的分数置为 0，或只加上了 0/1 的 mask，它们仍会分到权重。被遮住的分数应变为 -inf。"
mask.not-a-number:
  en: Masking in `{name}` gives NaN, as 0 times infinity does. Replace the hidden scores with -inf, and leave the others alone.
  zh: "`{name}` 使用 mask 后出现了 NaN，0 乘无穷就会这样。应把被遮住的分数替换为 -inf，其余保持不变。"
mask.late:
  en: "`{name}` masks the weights after the softmax, so a row no longer sums to 1. Mask the scores."
  zh: "`{name}` 在 softmax 之后才遮住权重，每行之和不再是 1。应当遮住 scores。"
mask.weak-fill:
  en: In `{name}`, hidden scores still matter when real ones are large. Replace them with -inf, before the softmax takes its maximum.
  zh: 未被遮住的分数数量级很大时，`{name}` 中被遮住的分数仍在起作用。应在 softmax 取最大值之前把它们替换为 -inf。
mask.other:
  en: "`{name}` is right with causal=False and wrong with causal=True, so the mask is at fault. Scores with j > i become -inf before the softmax, and the others stay."
  zh: "`{name}` 在 causal=False 时正确，causal=True 时出错，问题出在 mask。应在 softmax 之前把 j > i 的分数变为 -inf，其余不变。"

# Layer norm.
norm-axis.tokens:
  en: "`{name}` normalises along the wrong axis, across tokens or examples. Each token is normalised by itself, along the last axis."
  zh: "`{name}` 归一化的轴不对，跨了 token 或样本。每个 token 应沿最后一轴各自归一化。"
norm-axis.whole:
  en: "`{name}` takes one mean and variance for many tokens. Each token has its own, along the last axis only."
  zh: "`{name}` 对多个 token 只算了一个均值和方差。每个 token 应只沿最后一轴各算各的。"
norm-axis.keepdims:
  en: "`{name}` broadcasts the mean and variance along the wrong axis. Keep the last axis with `keepdims=True`."
  zh: "`{name}` 把均值和方差广播到了错误的轴上。请用 `keepdims=True` 保留最后一轴。"
norm-statistics.unbiased:
  en: "`{name}` uses the unbiased variance, which divides by C - 1. Layer norm divides by C."
  zh: "`{name}` 用的是除以 C - 1 的无偏方差。LayerNorm 应除以 C。"
norm-statistics.not-centred:
  en: "`{name}` does not subtract the mean, as in RMSNorm. Layer norm first centres each token."
  zh: "`{name}` 没有减去均值，那是 RMSNorm 的做法。LayerNorm 要先把每个 token 中心化。"
norm-statistics.mean-square:
  en: "`{name}` takes the mean of x² for the variance. It is the mean square of x minus its mean."
  zh: "`{name}` 把 x² 的均值当成了方差。求方差要先减去均值，再平方、取平均。"
norm-statistics.deviation:
  en: "`{name}` takes absolute deviations for the variance. They should be squared."
  zh: "`{name}` 用偏差的绝对值代替了方差，应当取平方。"
norm-statistics.no-root:
  en: "`{name}` divides by the variance itself. Divide by its square root."
  zh: "`{name}` 直接除以了方差，应除以它的平方根。"
norm-statistics.root-twice:
  en: "`{name}` takes the root of the standard deviation. It is the variance that goes under the root."
  zh: "`{name}` 对标准差又开了一次平方。根号下应是方差。"
norm-statistics.not-scaled:
  en: "`{name}` subtracts the mean but does not divide by the standard deviation."
  zh: "`{name}` 减去了均值，却没有除以标准差。"
norm-statistics.divisor:
  en: "`{name}` centres each token rightly, but divides it by the wrong number. The variance is the mean of the squared deviations along the last axis."
  zh: "`{name}` 的中心化是对的，但除数不对。方差是沿最后一轴的偏差平方的均值。"
norm-statistics.other:
  en: Even with a gain of 1 and a bias of 0, `{name}` does not give each token mean 0 and variance 1. Check how, and along which axis, you take the mean and the variance.
  zh: 即使 gain 为 1、bias 为 0，`{name}` 也没有把每个 token 变成均值 0、方差 1。请检查均值和方差的算法及所沿的轴。
norm-epsilon.outside:
  en: "`{name}` adds `eps` after taking the root. It is added to the variance, under the root."
  zh: "`{name}` 在开平方之后才加 `eps`。它应加在方差上，位于根号内。"
norm-epsilon.missing:
  en: "`{name}` leaves out `eps`, so a token whose numbers are all equal is divided by 0."
  zh: "`{name}` 没有使用 `eps`，各分量都相等的 token 会导致除以 0。"
norm-epsilon.fixed:
  en: "`{name}` ignores the `eps` that it is given, and always uses 1e-5."
  zh: "`{name}` 忽略了传入的 `eps`，总是使用 1e-5。"
norm-epsilon.other:
  en: "`{name}` is off by very little, as when `eps` is used wrongly. Add it once, as it is given, to the variance under the root."
  zh: "`{name}` 的结果只差一点点，通常是 `eps` 用错了。应把传入的 `eps` 原样加到根号内的方差上，只加一次。"
norm-affine.no-gain:
  en: "`{name}` never multiplies by `gain`."
  zh: "`{name}` 没有乘以 `gain`。"
norm-affine.no-bias:
  en: "`{name}` never adds `bias`."
  zh: "`{name}` 没有加上 `bias`。"
norm-affine.neither:
  en: "`{name}` normalises, but uses neither `gain` nor `bias`."
  zh: "`{name}` 做了归一化，但没有使用 `gain` 和 `bias`。"
norm-affine.swapped:
  en: "`{name}` multiplies by `bias` and adds `gain`. They are the wrong way round."
  zh: "`{name}` 乘的是 `bias`，加的是 `gain`，两者用反了。"
norm-affine.bias-first:
  en: "`{name}` adds `bias` before it multiplies by `gain`. The bias comes last."
  zh: "`{name}` 先加了 `bias` 再乘 `gain`。bias 应当最后加。"
norm-affine.other:
  en: "`{name}` applies `gain` or `bias` wrongly. After normalising, multiply by `gain` and then add `bias`."
  zh: "`{name}` 对 `gain` 或 `bias` 的用法不对。归一化之后先乘 `gain`，再加 `bias`。"

# The decoder block.
residual.missing:
  en: "`{name}` lacks a residual connection. Both halves add their layer's result to their own input."
  zh: "`{name}` 缺少残差连接。两个子层的结果都要加回各自的输入。"
residual.from-normed:
  en: In `{name}`, a residual connection starts from the normalised input. Only the layer sees the norm; the input is added as it was.
  zh: "`{name}` 的残差连接加的是归一化之后的输入。只有子层接收归一化的结果，残差应加原始输入。"
residual.not-added:
  en: "`{name}` subtracts a layer's result. A residual connection adds it."
  zh: "`{name}` 减去了子层的结果，残差连接应当是相加。"
residual.from-input:
  en: "In `{name}`, the second residual connection starts from the wrong place. It adds to the whole result of the first half: x and attention together."
  zh: "`{name}` 的第二个残差连接起点不对。前馈层的结果应加到第一次残差相加的结果上，即 x 与注意力输出之和。"
residual.twice:
  en: "`{name}` adds x once more at the end. The two residual connections already carry it."
  zh: "`{name}` 最后又加了一次 x。两个残差连接里已经包含了它。"
residual.in-attention:
  en: "`{name}` adds x to its result. The residual connection belongs to the decoder block, not to attention."
  zh: "`{name}` 在结果上加了 x。残差连接属于 Decoder Block，不属于注意力本身。"
block-order.post-norm:
  en: "`{name}` normalises after the residual sum, which is post-norm. In a pre-norm block the norm comes before the layer."
  zh: "`{name}` 在残差相加之后才归一化，这是 post-norm。pre-norm 的归一化在子层之前。"
block-order.norm-after-layer:
  en: "`{name}` normalises a layer's result. In a pre-norm block it is the layer's input that is normalised."
  zh: "`{name}` 归一化的是子层的输出。pre-norm 归一化的应是子层的输入。"
block-order.no-norm:
  en: "`{name}` skips a norm. Each of the two layers gets a normalised input."
  zh: "`{name}` 漏掉了归一化。两个子层的输入都要先归一化。"
block-order.other-norm:
  en: "`{name}` uses the wrong norm. `norm_1` belongs to attention, and `norm_2` to the feed-forward layer."
  zh: "`{name}` 用错了归一化层。`norm_1` 用于注意力，`norm_2` 用于前馈层。"
block-order.half-missing:
  en: "`{name}` leaves out a layer, or throws its result away. Attention and the feed-forward layer both count."
  zh: "`{name}` 漏掉了一个子层，或丢弃了它的结果。注意力和前馈层缺一不可。"
block-order.parallel:
  en: In `{name}`, the feed-forward layer gets the wrong input. It reads the result of the first half, x and attention together, after `norm_2`.
  zh: "`{name}` 中前馈层的输入不对。它的输入应是第一次残差相加的结果（x 与注意力输出之和）经 `norm_2` 后的值。"
block-order.swapped:
  en: "`{name}` runs the feed-forward layer before attention. Attention comes first."
  zh: "`{name}` 先运行了前馈层。应当先做注意力。"
block-order.same-layer:
  en: "`{name}` calls one layer in both halves. The first has `attend`, and the second `feed_forward`."
  zh: "`{name}` 把同一个子层调用了两次。应先用 `attend`，再用 `feed_forward`。"
block-order.extra-norm:
  en: "`{name}` normalises once more at the end. A pre-norm block returns the second residual sum as it is."
  zh: "`{name}` 最后多做了一次归一化。pre-norm 应直接返回第二次残差相加的结果。"

# Layer norm by hand.
norm-statistics.sum:
  en: This is the sum. Divide it by the number of entries.
  zh: 这是总和，还要除以分量的个数。
norm-statistics.hand-unbiased:
  en: The squares are divided by 3. Layer norm divides by the number of entries, 4.
  zh: 平方和除以了 3。LayerNorm 应除以分量的个数 4。
norm-statistics.hand-root:
  en: This is the standard deviation. The variance is its square.
  zh: 这是标准差，方差是它的平方。
norm-statistics.hand-no-root:
  en: The deviations are divided by the variance. Divide by its square root.
  zh: 偏差除以了方差，应除以它的平方根。
norm-statistics.hand-not-centred:
  en: The mean is not subtracted before the division.
  zh: 相除之前没有减去均值。

# The public checks name the kind of input on which a function fails.
case.epsilon: {en: "a small variance, or another `eps`", zh: "方差很小的输入，或另一个 `eps`"}

# Planted bugs, by the name of their function.
bug.split_by_reshape: {en: a reshape with no transpose, zh: 只 reshape 而没有转置}
bug.split_interleaved: {en: heads that take turns at the columns, zh: 各个头轮流取列}
bug.no_mask: {en: no mask at all, zh: 完全没有 mask}
bug.mask_faces_future: {en: a mask that faces the wrong way, zh: mask 方向相反}
bug.not_centred: {en: tokens whose mean is not 0, zh: token 的均值不为 0}
bug.not_scaled: {en: tokens whose variance is not 1, zh: token 的方差不为 1}
bug.over_tokens: {en: normalising across the tokens, zh: 沿 token 轴归一化}
