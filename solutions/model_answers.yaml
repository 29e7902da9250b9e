# Model answers for markers, in Markdown. The diagnosis answers also go into the solution
# notebooks; their probes are in the master.
format: 1

answers:
  diagnosis_1:
    en: |
      1. Print both shapes. The product sums over the last axis of Q and of K, so both must be D.
      2. K must have its last two axes swapped, and only those: `.T` also reverses the batch axes.
      3. Try Tq ≠ Tk. Equal lengths let a mix-up of the two go unnoticed.
      4. With several heads, the head axis must come before the token axis in both Q and K.
    zh: |
      1. 打印两者的 shape。乘法沿 Q 和 K 的最后一维求和，所以两边都必须是 D。
      2. K 必须交换最后两个轴，而且只交换这两个：`.T` 会连 batch 轴一起倒过来。
      3. 用 Tq ≠ Tk 的输入试一试。两者相等时，即使弄混了也看不出来。
      4. 多头时，Q 和 K 的 head 轴都必须排在 token 轴之前。
  diagnosis_2:
    en: |
      1. The softmax must run over the keys, the last axis. If the columns total 1, it ran over the queries.
      2. The mask must act on the scores. Zeroing weights afterwards leaves early rows short of 1.
      3. Look for a row with every key masked: it has nothing to normalise over and gives `nan`.
      4. Look for `inf` or `nan` from large scores: each row's maximum must be subtracted before `exp`.
    zh: |
      1. softmax 必须沿 key 方向，即最后一个轴。如果是每列之和为 1，说明沿 query 方向做了。
      2. mask 必须作用在 scores 上。事后再把权重置零，靠前的行加起来就不足 1。
      3. 查看是否有某一行的 key 全被遮住：这一行无从归一化，会得到 `nan`。
      4. 查看大分数是否产生了 `inf` 或 `nan`：做 `exp` 之前必须减去每行的最大值。
  diagnosis_3:
    en: |
      1. The target at position i must be token i + 1. Without that shift, the model learns to copy its input.
      2. The causal mask must be on in training and face the right way, or position i simply reads its target.
      3. A position must see the same context in training as in generation: change a later token, and its output must not move.
    zh: |
      1. 位置 i 的目标必须是第 i + 1 个 token。不错开这一位，模型学到的只是照抄输入。
      2. 训练时必须启用 causal mask 且方向正确，否则位置 i 可以直接读到自己的目标。
      3. 同一位置在训练和生成时看到的上下文必须一致：改动后面的 token，它的输出不应变化。
  diagnosis_4:
    en: |
      1. The sublayer must end with the output projection, which brings the merged heads back to width C.
      2. The batch and token axes must survive in the same order, not pooled, squeezed or swapped.
      3. The two paths must be added entry by entry. Concatenating them doubles the width.
    zh: |
      1. 子层最后必须经过输出投影，把合并后的各个头变回宽度 C。
      2. batch 轴和 token 轴必须按原顺序保留，不能被池化、压缩或对调。
      3. 两条路径必须逐元素相加。若写成拼接，宽度会翻倍。
  diagnosis_5:
    en: |
      1. Merging must move the token axis in front of the head axis before the reshape. A bare reshape has the right shape but mixes tokens.
      2. Values must be summed over the keys. With Tq = Tk, transposed weights fit just as well.
      3. The output projection must be applied, and the right way round: a square matrix hides a transpose.
      4. The residual must add each token to its own result, with no shift and no accidental broadcast.
    zh: |
      1. 合并时必须先把 token 轴移到 head 轴之前再 reshape。直接 reshape 虽然 shape 正确，却会把不同 token 混在一起。
      2. value 必须沿 key 方向汇总。Tq = Tk 时，权重即使转置了 shape 也对得上。
      3. 必须做输出投影，且方向不能反：方阵转置了也看不出来。
      4. residual 必须把每个 token 与它自己的结果相加，不能错位，也不能意外广播。
  oral_1:
    en: What a token looks for, what it can be found by and what it hands over are three different things. With one shared projection the scores would be symmetric, and content would be tied to matching.
    zh: 一个 token 要找什么、凭什么被找到、被找到后交出什么，是三件不同的事。若共用一个投影，分数就是对称的，内容也会和匹配绑在一起。
  oral_2:
    en: A projection multiplies by learned weights, so the values change. A reshape splits C into H and D with every number in place. A transpose brings H before T, so that the matrix product runs inside each head.
    zh: 投影要乘以可学习的权重，所以数值变了。reshape 把 C 拆成 H 和 D，每个数都原地不动。transpose 把 H 换到 T 前面，使矩阵乘法在每个头内部进行。
  oral_3:
    en: The second-last axis is the token that asks, and the last is the token that is looked at. One row is one query's view of all keys, which is why the softmax runs along it.
    zh: 倒数第二个轴是发问的 token，最后一个轴是被查看的 token。一行就是一个 query 对所有 key 的打分，所以 softmax 沿着行来做。
  oral_4:
    en: A sum of D independent products has a spread of about √D. Left alone, it would saturate the softmax and shrink the gradients. Dividing by a scalar leaves the shape alone.
    zh: D 个独立乘积之和的标准差约为 √D。不加处理会让 softmax 饱和、梯度变小。除以一个标量不影响 shape。
  oral_5:
    en: A score of -∞ adds nothing to the softmax's denominator. Zeroing weights afterwards leaves future scores in that denominator, so rows fall short of 1 and still depend on the future.
    zh: 分数为 -∞ 时，对 softmax 的分母没有贡献。事后置零则未来的分数仍留在分母里，行和不足 1，结果也仍然依赖未来。
  oral_6:
    en: Tk is the inner axis of the product of the weights and V, so it is summed away. What is left is one mixed value for each query.
    zh: Tk 是权重与 V 相乘时的内维，因此被求和消去。剩下的是每个 query 各一个混合后的 value。
  oral_7:
    en: Attention mixes across positions, so it gathers context. The FFN applies the same small nonlinear network at each position, so it works on what was gathered.
    zh: attention 在位置之间做混合，负责收集上下文。FFN 在每个位置上使用同一个小型非线性网络，负责加工收集到的信息。
  oral_8:
    en: Multi-head attention is the single-head computation run H times side by side. A wrong scale, mask or softmax axis is easy to see in one small matrix and hard to see in four axes.
    zh: 多头注意力就是把单头的计算并排做 H 次。缩放、mask 或 softmax 轴的错误，在一个小矩阵里容易发现，到了四个轴里就很难看出来。
