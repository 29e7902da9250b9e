# What the feedback says about the shapes and the two tokens.
format: 1

# Titles, by answer name.
title.shape_q_packed: {en: Q after its projection, zh: 投影后的 Q}
title.shape_q_reshaped: {en: Q after reshape, zh: reshape 后的 Q}
title.shape_q_transposed: {en: Q after transpose, zh: transpose 后的 Q}
title.shape_k_transposed: {en: K with its last two axes swapped, zh: 转置最后两轴后的 K}
title.shape_scores: {en: Scores and weights, zh: scores 与 weights}
title.shape_weighted_v: {en: Weighted V, zh: 加权后的 V}
title.shape_merged: {en: The heads merged, zh: 合并多头后的输出}
title.shape_elements: {en: Elements in the scores, zh: scores 的元素总数}
title.hand_qk: {en: QKᵀ, zh: QKᵀ}
title.hand_scaled: {en: Scaled scores, zh: 缩放后的分数}
title.hand_masked: {en: Masked scores, zh: mask 后的分数}
title.hand_weights: {en: Weights, zh: 权重}
title.hand_output: {en: Output, zh: 输出}
title.hand_unmasked_weights: {en: First row of weights without the mask, zh: 无 mask 时的第一行权重}
title.hand_unmasked_output: {en: First row of output without the mask, zh: 无 mask 时的第一行输出}
title.hand_counterfactual: {en: What removing the mask proves, zh: 去掉 mask 证明了什么}

# Problems of form. Students see these before publication, so none may hint at a key.
form.matrix:
  en: Give two rows of two numbers, as [[a, b], [c, d]].
  zh: 请写成两行两列的数值：[[a, b], [c, d]]。
form.row:
  en: Give the two numbers of the first row, as [a, b].
  zh: 请写出第一行的两个数：[a, b]。

# Why a shape is wrong.
shape-axis.heads-and-tokens:
  en: H and Tq are swapped (in K, H and Tk). Reshape leaves the heads after the tokens; transpose then moves H in front, so that each head is a matrix with a row per token.
  zh: H 与 Tq（在 K 中是 H 与 Tk）的位置颠倒了。reshape 之后 head 轴在 token 轴后面；transpose 再把 H 移到前面，这样每个头就是一个矩阵，每行对应一个 token。
shape-axis.queries-and-keys:
  en: Tq and Tk are mixed up. Q, the rows of the scores and the output count queries; K, V and the columns of the scores count keys.
  zh: 混淆了 Tq 和 Tk。Q、scores 的行以及输出对应 query；K、V 以及 scores 的列对应 key。
shape-axis.keys-untransposed:
  en: D and Tk are swapped, so K is not transposed yet. The product with Q sums over D, which has to be K's second-last axis.
  zh: D 与 Tk 的位置颠倒了，K 还没有转置。与 Q 相乘时要对 D 求和，所以 D 必须是 K 的倒数第二个轴。
shape-axis.heads-apart:
  en: H and D are separate axes here. Before the reshape and after the merge, the heads lie side by side in one axis, C = H × D.
  zh: 这里把 H 和 D 写成了两个轴。在 reshape 之前和合并之后，各个头并排放在同一个轴里，即 C = H × D。
shape-axis.heads-packed:
  en: The heads are still packed into C. From the reshape until the merge, H and D are axes of their own.
  zh: 各个头仍然合在 C 里。从 reshape 到合并之前，H 和 D 是两个独立的轴。
shape-axis.full-width-heads:
  en: C stands where D belongs. The heads share the width, so each gets only D = C / H.
  zh: 该写 D 的地方写成了 C。各个头分摊宽度，每个头只有 D = C / H。
shape-axis.one-head-wide:
  en: D stands where C belongs. D is the width of one head; side by side, the heads are C = H × D wide.
  zh: 该写 C 的地方写成了 D。D 只是一个头的宽度；所有头并排后宽度是 C = H × D。
shape-axis.width-kept:
  en: D stands where Tk belongs. The dot product sums D away, and leaves one score for each key.
  zh: 该写 Tk 的地方写成了 D。点积会消去 D，每个 key 留下一个分数。
shape-axis.keys-kept:
  en: Tk stands where D belongs. The weighted sum runs over the keys, so Tk goes and the width of V stays.
  zh: 该写 D 的地方写成了 Tk。加权求和是对 key 进行的，所以 Tk 被消去，留下 V 的宽度。
shape-axis.uncounted:
  en: "The count lacks the factor {one}. There is a score for every sentence, head, query and key."
  zh: "计数时漏乘了 {one}。每个样本、每个头、每个 query 和每个 key 的组合都有一个分数。"
shape-axis.wrong-count:
  en: This is not the product of the sizes of the scores' axes.
  zh: 这个数不等于 scores 各轴大小的乘积。

# Why a step is wrong: the slips of steps.py, then what its hooks find.
qkv-roles.keys-in-rows:
  en: This is KQᵀ, with Q and K in each other's roles. A row belongs to a query, and a column to a key.
  zh: 这是 KQᵀ，Q 和 K 的角色互换了。行对应 query，列对应 key。
qkv-roles.values-matched:
  en: This is QVᵀ. Queries are matched against K; V is used only once the weights are known.
  zh: 这是 QVᵀ。与 query 匹配的是 K；V 要等权重算出后才用到。
shape-axis.product-untransposed:
  en: This is QK, with K not transposed. Each score is a row of Q times a row of K.
  zh: 这是 QK，K 没有转置。每个分数是 Q 的一行与 K 的一行的点积。
shape-axis.scores-elementwise:
  en: Q and K are multiplied entry by entry. Each score is the dot product of a whole row of Q with a whole row of K.
  zh: 把 Q 和 K 逐元素相乘了。每个分数应是 Q 的一整行与 K 的一整行的点积。
scale.scaled-early:
  en: This is already divided by √D. The first step asks for the raw dot products.
  zh: 这里已经除以 √D 了。第一步要的是未缩放的点积。
scale.not-scaled:
  en: The scores are not divided by √D. Unscaled, their spread grows with D and the softmax gets too sharp.
  zh: 分数没有除以 √D。不缩放的话，分数的波动会随 D 增大，softmax 的权重会过于集中。
scale.divided-by-d:
  en: The scores are divided by D. They should be divided by √D, which is how fast their spread grows.
  zh: 分数除以了 D，应当除以 √D：分数的波动是按 √D 增长的。
scale.multiplied:
  en: The scores are multiplied by √D. They should be divided by it.
  zh: 分数乘以了 √D，应当是除以 √D。
mask-application.masked-early:
  en: The mask is already applied. This step asks for all four scaled scores; the mask is the next step.
  zh: 这里已经加上了 mask。这一步要写出全部四个缩放分数，mask 是下一步。
mask-missing.not-masked:
  en: The first query can still read the second token. Its score has to become −∞; any ordinary number, 0 included, still gets weight.
  zh: 第一个 query 仍能读取第二个 token。这个分数必须变成 −∞；任何普通的数（包括 0）都仍会分到权重。
mask-application.masked-with-zero:
  en: The future score is set to 0 and not to −∞. Since exp(0) = 1, it still gets weight.
  zh: 未来位置的分数被置为 0，而不是 −∞。因为 exp(0) = 1，它仍会分到权重。
mask-shape.mask-transposed:
  en: The mask is transposed, so it hides the past and shows the future. Query i may read key j only when j ≤ i.
  zh: mask 被转置了：遮住的是前面的位置，未来位置反而可见。query i 只能读取 j ≤ i 的 key j。
mask-application.mask-alone:
  en: This is the mask by itself. It has to be added to the scaled scores, so that the allowed ones stay.
  zh: 这只是 mask 本身。要把它加到缩放分数上，允许读取的分数应保持不变。
mask-application.masked-late:
  en: The mask is applied after the softmax, so the first row no longer sums to 1. Mask the scores first.
  zh: 在 softmax 之后才加 mask，第一行之和因此不再是 1。应当先对分数加 mask。
mask-application.mask-kept:
  en: The mask is still in force. Without it, start again from the scaled scores, where the first query reads both keys.
  zh: mask 仍在起作用。去掉 mask 后应从缩放分数重新算起，第一个 query 会读取两个 key。
softmax-axis.softmax-columns:
  en: The softmax runs down the columns, over queries. It should run along each row, over keys.
  zh: softmax 是按列（对 query）做的，应当按行（对 key）做。
softmax-axis.softmax-whole:
  en: The softmax runs over the whole matrix at once. Each row should sum to 1 on its own.
  zh: softmax 是对整个矩阵一起做的。每一行应当各自加起来等于 1。
softmax-formula.no-exponential:
  en: Each score is divided by its row's sum, with no exponential. A softmax takes exp first, so a score of 0 still gets weight.
  zh: 直接用分数除以了行和，没有取指数。softmax 要先取 exp，所以分数为 0 的位置也有权重。
softmax-formula.not-normalised:
  en: These are the exponentials. Each still has to be divided by the sum of its row.
  zh: 这只是取了指数，还要再除以所在行的总和。
softmax-formula.no-softmax:
  en: These are still the scores. The softmax has to turn each row into weights that sum to 1.
  zh: 这些仍然是分数。还需要用 softmax 把每一行变成和为 1 的权重。
value-mix.values-unused:
  en: These are the weights again. The output is the weights times V.
  zh: 这仍然是权重。输出应是权重乘以 V。
qkv-roles.keys-mixed:
  en: The weights mix the rows of K. Keys are only matched; the content that is mixed comes from V.
  zh: 权重汇总的是 K 的各行。Key 只用于匹配，被汇总的内容来自 V。
value-mix.values-transposed:
  en: V is transposed. Each row of V is one token's value, and the weights mix those rows.
  zh: V 被转置了。V 的每一行是一个 token 的 Value，权重汇总的是这些行。
value-mix.values-elementwise:
  en: The weights and V are multiplied entry by entry. Each weight scales a whole row of V, and the rows are then added.
  zh: 把权重和 V 逐元素相乘了。每个权重应乘以 V 的一整行，再把各行相加。
value-mix.scores-mixed:
  en: V is mixed by the scaled scores. It should be mixed by the weights, which come out of the softmax.
  zh: 用缩放分数去汇总 V 了。应当使用 softmax 之后的权重。
value-mix.weights-transposed:
  en: The weights are transposed, so the sum runs over queries. Each query's own row of weights mixes the values.
  zh: 权重被转置了，变成对 query 求和。每个 query 应当用自己那一行权重去汇总 Value。
value-mix.values-first:
  en: This is V times the weights. The weights go on the left, so that the sum runs over the keys.
  zh: 这是 V 乘以权重。权重应当在左边，这样才是对 key 求和。

mask-shape.mask-pattern:
  en: The wrong entries are masked. Query i may read key j when j ≤ i, itself included.
  zh: 遮住的位置不对。query i 可以读取 j ≤ i 的 key j，包括它自己。
mask-application.mask-fill:
  en: The right entry is singled out, but it has to be −∞ (or −10000 and below), so that its weight is 0.
  zh: 位置找对了，但应填 −∞（或不大于 −10000 的数），这样它的权重才是 0。
value-mix.mix:
  en: This does not follow from your weights. Multiply each row of V by its weight, and add the rows.
  zh: 用你写的权重算不出这个结果。请把 V 的每一行乘以对应的权重，再把各行相加。
unknown.repeated:
  en: One matrix for every step is not an attempt, so nothing is carried forward from it.
  zh: 每一步都填同一个矩阵不算有效作答，由它推出的后续步骤也不得分。
unknown.from-the-page:
  en: These numbers come from the chapter's own example. Your notebook gives other Q, K and V; work from those.
  zh: 这些数字来自本章页面上的例子。你的 notebook 给的是另一组 Q、K、V，请用它们来计算。
unknown.hand_qk:
  en: This matches no usual mistake, so check the arithmetic. Entry (i, j) is row i of Q times row j of K.
  zh: 结果不对，可能是算错了。第 i 行第 j 列是 Q 的第 i 行与 K 的第 j 行的点积。
unknown.hand_scaled:
  en: This matches no usual mistake, so check the arithmetic. Every entry of QKᵀ is divided by √D.
  zh: 结果不对，可能是算错了。QKᵀ 的每一项都要除以 √D。
unknown.hand_masked:
  en: The right entry is masked, but the other three should be your scaled scores, unchanged.
  zh: 遮住的位置是对的，但其余三项应与你的缩放分数保持一致。
unknown.hand_weights:
  en: This matches no usual mistake, so check the arithmetic. Take exp of each masked score, and divide by the sum of its row.
  zh: 结果不对，可能是算错了。对 mask 后的每个分数取 exp，再除以所在行的总和。
unknown.hand_output:
  en: This matches no usual mistake, so check the arithmetic. Each row is the sum of the rows of V, each times its weight.
  zh: 结果不对，可能是算错了。每一行都是 V 的各行按权重相加的结果。
unknown.hand_unmasked_weights:
  en: This matches no usual mistake, so check the arithmetic. Take the softmax of the first row of the scaled scores.
  zh: 结果不对，可能是算错了。应对缩放分数的第一行做 softmax。
unknown.hand_unmasked_output:
  en: This matches no usual mistake, so check the arithmetic. Add the two rows of V, each times its unmasked weight.
  zh: 结果不对，可能是算错了。应把 V 的两行分别乘以无 mask 时的权重再相加。
