# Where a student goes back to, and which kind of mistake leads where.
format: 1

routes:
  heads:
    title: {en: "Splitting and merging heads", zh: 多头的拆分与合并}
    advice:
      en: Fill a small array with 0, 1, 2 and so on, with sizes that all differ. Print it after each reshape and transpose, and follow one token's numbers.
      zh: 用 0、1、2…… 填一个各轴大小都不同的小数组，每次 reshape 和转置后都打印出来，跟踪某一个 token 的数去了哪里。
  attention:
    title: {en: "Attention, step by step", zh: 注意力的各个步骤}
    advice:
      en: Start with one head and identity matrices, and print the scores, the weights and the output. Then bring back the projections, and then the heads.
      zh: 先用单头和单位矩阵，打印 scores、权重和输出；再依次加回投影和多头，看从哪一步开始出错。
  layer-norm:
    title: {en: "Layer norm", zh: LayerNorm}
    advice:
      en: Normalise one token of four numbers by hand, and compare each step with your code. Then try a token whose numbers are all equal.
      zh: 取一个四维的 token，手算它的归一化，逐步与代码的结果对照；再试一个各分量都相等的 token。
  block:
    title: {en: "The decoder block", zh: Decoder Block}
    advice:
      en: Draw the residual stream as one straight line, with two branches that leave it and come back. Mark where each norm sits.
      zh: 把残差流画成一条直线，再画出从它分出、又汇回的两条支路，并标出每个归一化层的位置。
  contract:
    title: {en: "The contract and your checks", zh: 接口约定与自查}
    advice:
      en: Reread the rules in the notebook. Try inputs with no batch axis, one and two. Then break a copy of your function on purpose, and see that your check objects.
      zh: 重读 notebook 中的约定，分别用带 0 个、1 个和 2 个 batch 轴的输入试一试；再故意改坏一份函数副本，确认你的检查会报错。

families:
  head-layout:
    title: {en: Heads split or merged wrongly, zh: 多头的拆分或合并有误}
    route: heads
  shape-axis:
    title: {en: "A wrong size, axis or order", zh: shape 的大小、轴或顺序错误}
    route: heads
  projection:
    title: {en: A projection is wrong, zh: 投影有误}
    route: attention
  scores:
    title: {en: Scores and weights, zh: scores 与权重有误}
    route: attention
  scale:
    title: {en: Scaling of the scores, zh: 注意力分数的缩放}
    route: attention
  softmax:
    title: {en: The softmax, zh: softmax 有误}
    route: attention
  mask:
    title: {en: The causal mask, zh: 因果 mask 有误}
    route: attention
  norm-axis:
    title: {en: Normalised along the wrong axis, zh: 归一化的轴不对}
    route: layer-norm
  norm-statistics:
    title: {en: The mean or the variance, zh: 均值或方差有误}
    route: layer-norm
  norm-epsilon:
    title: {en: Where eps goes, zh: eps 的用法不对}
    route: layer-norm
  norm-affine:
    title: {en: Gain and bias, zh: gain 与 bias 的用法不对}
    route: layer-norm
  residual:
    title: {en: The residual connections, zh: 残差连接有误}
    route: block
  block-order:
    title: {en: The order inside the block, zh: Decoder Block 内部的顺序有误}
    route: block

review_plan:
  - en: After one day, draw the decoder block from memory, with the shape on every arrow.
    zh: 一天后，凭记忆画出 Decoder Block，并在每个箭头上标出 shape。
  - en: After seven days, write the five functions again without looking.
    zh: 一周后，不看答案重写这五个函数。
