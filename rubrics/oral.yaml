# The checkpoints of each oral question. An answer is complete when it meets them all, with cause
# and effect and not terms alone. The questions themselves are in the master. Students never
# receive this file.
format: 1

questions:
  oral_1:
    title: {en: Three projections, zh: 三个投影}
    checklist:
      - en: Q and K settle who matches whom, while V carries what is read.
        zh: Q 和 K 决定谁与谁匹配，V 承载被读取的内容。
      - en: Separate projections let training shape each of these roles on its own.
        zh: 投影彼此独立，这三种角色才能在训练中分别学习。
  oral_2:
    title: {en: "Project, reshape, transpose", zh: 投影、reshape、transpose}
    checklist:
      - en: Only the projection computes new numbers.
        zh: 三者之中只有投影会算出新的数值。
      - en: A reshape regroups the same numbers into axes; a transpose puts the axes in another order.
        zh: reshape 把同一批数重新划分成轴；transpose 调换轴的先后顺序。
  oral_3:
    title: {en: The axes of the scores, zh: scores 的两个轴}
    checklist:
      - en: Rows run over the queries and columns over the keys.
        zh: 行对应各个 query，列对应各个 key。
      - en: So entry (i, j) says how well query i matches key j.
        zh: 因此第 (i, j) 项表示 query i 与 key j 的匹配程度。
  oral_4:
    title: {en: Dividing by √D, zh: 除以 √D}
    checklist:
      - en: Dot products spread out as D grows, and the division holds their scale steady.
        zh: 点积的尺度随 D 增大而增大，这一步把尺度稳定下来。
      - en: It acts on each entry, so the shape is as before.
        zh: 它逐元素作用，所以 shape 和原来一样。
  oral_5:
    title: {en: Mask before softmax, zh: 先 mask 后 softmax}
    checklist:
      - en: Forbidden positions are shut out before they can take a share of the weight.
        zh: 不允许读取的位置在分得权重之前就被排除。
      - en: The softmax then normalises over the allowed positions alone, so their weights total 1.
        zh: softmax 随后只在允许的位置上归一化，这些权重之和才是 1。
  oral_6:
    title: {en: "Tq stays, Tk goes", zh: 保留 Tq、消去 Tk}
    checklist:
      - en: Each query takes a weighted sum of Tk values, and summing uses that axis up.
        zh: 每个 query 对 Tk 个 value 做加权求和，求和把这个轴消掉了。
      - en: Every query gets a sum of its own, which leaves Tq rows.
        zh: 每个 query 各得到一个加权和，所以留下 Tq 行。
  oral_7:
    title: {en: Attention and the FFN, zh: attention 与 FFN}
    checklist:
      - en: Attention is where one token gets information from another.
        zh: attention 负责让一个 token 从其他 token 获取信息。
      - en: The FFN transforms each token nonlinearly, without looking at the others.
        zh: FFN 对每个 token 做非线性变换，不看其他 token。
  oral_8:
    title: {en: One head first, zh: 先单头后多头}
    checklist:
      - en: Each head repeats the same match-and-read; only separate projections, a head axis and a merge are new.
        zh: 每个头都在重复同一套匹配与读取，新增的只有独立投影、head 轴和合并步骤。
      - en: If one head is not yet understood, the extra axis only hides its mistakes.
        zh: 单头还没弄懂时，多出来的轴只会把错误藏起来。
