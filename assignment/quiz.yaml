# The graded multiple-choice items, by answer name.
#
# Variant 0 asks the first item of each list, with its options in this order. The items that came
# with this file are published, so an exam asks the computed ones in solutions/quiz/ instead, in
# turn with any that you add under an id of your own. `pinned: true` makes every new exam ask an
# item. Exams shuffle the options, so never refer to an option by its letter.
# The right option has no `family`; each wrong one names a family from rubrics/remediation.yaml.
# All text is plain: no Markdown and no LaTeX.
#
# After an exam, put `void: true` on an item or `also_accept: true` on an option. For a computed
# item, add an entry such as this to its question's list, and then run `dist` and `grade`:
#
#     - id: masked-weight
#       options:
#         - {misconception: mask-shape.no-diagonal, also_accept: true}
format: 1
questions:
  # From text to X.
  quiz_1:
    - id: repeated-token
      prompt:
        en: The same token occurs at positions 2 and 7 of a sentence. X is the token embedding plus the position embedding. Before any attention layer, how do those two rows of X compare?
        zh: 同一个 token 出现在句子的第 2 和第 7 个位置。X 是 token embedding 与位置 embedding 之和。在进入任何 attention 层之前，X 的这两行有什么关系？
      options:
        - text:
            en: They are equal, because one token id always selects one row.
            zh: 两行相同，因为同一个 token id 总是查到同一行。
          explanation:
            en: The token embedding is indeed the same, but X also holds the position embedding, and that differs between positions 2 and 7.
            zh: token embedding 的确相同，但 X 还加上了位置 embedding，而第 2 和第 7 个位置的位置 embedding 不同。
          family: position
        - text:
            en: They differ, because the tokenizer gives each occurrence its own id.
            zh: 两行不同，因为分词器给每次出现分配不同的 id。
          explanation:
            en: An id names an entry of the vocabulary, not an occurrence. The same token has the same id wherever it stands.
            zh: id 标识的是词表中的条目，而不是某一次出现。同一个 token 无论在哪里，id 都相同。
          family: token-embedding
        - text:
            en: They differ, because each has another position vector added.
            zh: 两行不同，因为各自加上了不同的位置向量。
          explanation:
            en: Both rows start from the same row of the embedding table, and only the position embedding tells them apart. Context comes later, through attention.
            zh: 两行来自 embedding 表的同一行，区别只在位置 embedding。上下文信息要到 attention 才会加入。
        - text:
            en: They differ, because the lookup blends in the neighbouring words.
            zh: 两行不同，因为查表时融入了相邻词的含义。
          explanation:
            en: A lookup reads one row for one id and never sees the neighbours. Tokens first exchange information in attention.
            zh: 查表只按一个 id 取一行，看不到相邻的词。token 之间要到 attention 才第一次交换信息。
          family: token-embedding
    - id: embedding-lookup
      prompt:
        en: A sentence is split into 9 tokens. The vocabulary has 5000 entries and the model width is 32. Leaving out the batch axis, what does the embedding step produce?
        zh: 一句话被切成 9 个 token，词表大小为 5000，模型宽度为 32。不计 batch 轴，embedding 这一步得到什么？
      options:
        - text:
            en: "A 9 × 32 matrix: each id selects one learned row of a table."
            zh: 9 × 32 的矩阵：每个 id 从表中选出学到的一行。
          explanation:
            en: The table is 5000 × 32, and each of the 9 ids picks one of its rows. The vocabulary size does not appear in X.
            zh: embedding 表是 5000 × 32，9 个 id 各取其中一行。词表大小不会出现在 X 的 shape 里。
        - text:
            en: "A 9 × 5000 matrix: each id becomes a row with a single 1 in it."
            zh: 9 × 5000 的矩阵：每个 id 变成只含一个 1 的一行。
          explanation:
            en: That is the one-hot form of the ids. Multiplying it by the table gives the embedding, whose width is the model's.
            zh: 这是 id 的 one-hot 形式。它再乘以 embedding 表才得到 embedding，宽度是模型宽度。
          family: token-embedding
        - text:
            en: "A 9 × 32 matrix: each id, as a number, scales one learned vector."
            zh: 9 × 32 的矩阵：每个 id 作为数值去乘同一个学到的向量。
          explanation:
            en: An id is an index, not a quantity. Token 400 is not twice token 200; each has a row of its own.
            zh: id 是索引，不是数量。400 号 token 并不是 200 号的两倍，它们各有独立的一行。
          family: token-embedding
        - text:
            en: "One vector of 32: the rows of the 9 ids are averaged."
            zh: 一个 32 维向量：9 个 id 对应的行取平均。
          explanation:
            en: Nothing is pooled here. Attention needs a row for every token, so the token axis stays.
            zh: 这一步不做汇总。attention 需要每个 token 各占一行，所以 token 轴必须保留。
          family: token-embedding
    - id: word-order
      prompt:
        en: “dog bites man” and “man bites dog” go through one self-attention layer, with no mask and no position information. How do the two output rows for “dog” compare?
        zh: “狗 咬 人”和“人 咬 狗”分别经过一层 self-attention，没有 mask，也没有任何位置信息。两句话中“狗”对应的输出行有什么关系？
      options:
        - text:
            en: They differ, because the row number enters each dot product.
            zh: 不同，因为行号会参与每一次点积。
          explanation:
            en: A dot product uses only the numbers in two rows, never where the rows stand. Order has to be put into X.
            zh: 点积只用到两行里的数值，与它们排在第几行无关。顺序信息必须事先写进 X。
          family: position
        - text:
            en: They are equal, because “dog” reads the same set of tokens.
            zh: 相同，因为“狗”读到的是同一组 token。
          explanation:
            en: The same query meets the same keys and values, and a sum does not depend on its order. That is why X needs position information.
            zh: 同一个 query 面对同一组 Key 和 Value，而求和与顺序无关。这正是 X 需要位置信息的原因。
        - text:
            en: They differ, because token ids record the order of the words.
            zh: 不同，因为 token id 记录了词的先后顺序。
          explanation:
            en: An id is a place in the vocabulary, not in the sentence. “dog” has one id in both sentences.
            zh: id 是 token 在词表里的位置，不是在句子里的位置。“狗”在两句话中的 id 相同。
          family: token-embedding
        - text:
            en: They are equal, because a row never depends on other tokens.
            zh: 相同，因为一行输出从不依赖其他 token。
          explanation:
            en: The output row does depend on the other tokens; replace “man” and it changes. It is only their order that it cannot see.
            zh: 输出行确实依赖其他 token：把“人”换掉，它就会变。它看不到的只是顺序。
          family: block-roles

  # The roles of Q, K and V.
  quiz_2:
    - id: change-one-value
      prompt:
        en: You change one token's Value vector and leave every Query and Key as it was. What happens in this attention head?
        zh: 只改动某个 token 的 Value 向量，所有 Query 和 Key 保持不变。这个注意力头里会发生什么？
      options:
        - text:
            en: The weights stay; outputs that read this token change.
            zh: 权重不变；读取了这个 token 的输出会变。
          explanation:
            en: The weights come from Q and K alone. V is what gets read, so every query with weight on this token receives something new.
            zh: 权重只由 Q 和 K 决定。V 是被读取的内容，所以凡是对这个 token 有权重的 query，读到的结果都会变。
        - text:
            en: The weights on this token change, and so do the outputs.
            zh: 分给这个 token 的权重会变，输出也随之改变。
          explanation:
            en: That gives V the Key's role. Scores compare Queries with Keys, and V enters only after the softmax.
            zh: 这是把 V 当成了 Key。分数比较的是 Query 和 Key，V 要到 softmax 之后才参与计算。
          family: qkv-roles
        - text:
            en: The weights stay; only this token's own output can change.
            zh: 权重不变；只有这个 token 自己的输出可能变。
          explanation:
            en: It is a token's Query that affects only its own row. Its Value is offered to every query that may read it.
            zh: 只影响自己那一行的是 Query。一个 token 的 Value 会提供给所有能读取它的 query。
          family: qkv-roles
        - text:
            en: Nothing changes, since Q and K alone decide the output.
            zh: 什么都不变，因为输出只由 Q 和 K 决定。
          explanation:
            en: Q and K decide only how much is read from each token. What is read is V, and the output is its weighted sum.
            zh: Q 和 K 只决定从每个 token 读多少。读到的内容是 V，输出就是 V 的加权和。
          family: qkv-roles
    - id: pronoun-lookup
      prompt:
        en: In “The cat slept because it was tired”, the token “it” draws information from “cat”. Which vectors are compared, and which one is passed on?
        zh: 在“猫睡着了，因为它累了”中，“它”从“猫”那里获取信息。参与比较的是哪两个向量，被传递的又是哪一个？
      options:
        - text:
            en: The Key of “it” meets the Query of “cat”; the Value of “cat” is passed on.
            zh: “它”的 Key 与“猫”的 Query 比较；传递“猫”的 Value。
          explanation:
            en: That score says how much “cat” reads “it”. The reader supplies the Query, and the token being read supplies the Key.
            zh: 这个分数表示“猫”读取“它”的程度。读取方提供 Query，被读取方提供 Key。
          family: qkv-roles
        - text:
            en: The Key of “it” meets the Query of “cat”; the Value of “it” is passed on.
            zh: “它”的 Key 与“猫”的 Query 比较；传递“它”的 Value。
          explanation:
            en: That is “cat” reading “it”, the other way round. The token that draws information asks with its Query, and receives a Value.
            zh: 这是“猫”在读取“它”，方向反了。获取信息的一方用 Query 提问，并接收对方的 Value。
          family: qkv-roles
        - text:
            en: The Query of “it” meets the Key of “cat”; the Value of “it” is passed on.
            zh: “它”的 Query 与“猫”的 Key 比较；传递“它”的 Value。
          explanation:
            en: The comparison is right, but its weight multiplies the Value of the token that matched. Otherwise “it” would learn nothing about “cat”.
            zh: 比较是对的，但权重乘的是被匹配到的 token 的 Value，否则“它”得不到关于“猫”的任何信息。
          family: qkv-roles
        - text:
            en: The Query of “it” meets the Key of “cat”; the Value of “cat” is passed on.
            zh: “它”的 Query 与“猫”的 Key 比较；传递“猫”的 Value。
          explanation:
            en: The reader asks with its Query. The token being read is found by its Key and delivers its Value.
            zh: 读取方用 Query 提问；被读取方靠 Key 被找到，再交出自己的 Value。
    - id: shared-projection
      prompt:
        en: Suppose that Q and K came from one and the same projection of X, while V kept its own. Before any mask, what would the head lose?
        zh: 假设 Q 和 K 由 X 经同一个投影得到，V 仍使用自己的投影。在加 mask 之前，这个头会失去什么能力？
      options:
        - text:
            en: "Nothing: Q and K are two names for the same role."
            zh: 什么也不失去：Q 和 K 只是同一角色的两个名字。
          explanation:
            en: What a token looks for and what it can be found by are different things. One projection forces them to be the same vector.
            zh: 一个 token “想找什么”和“凭什么被找到”是两回事。共用投影会迫使它们成为同一个向量。
          family: qkv-roles
        - text:
            en: "Direction: i would always score j exactly as j scores i."
            zh: 方向性：i 给 j 的分数总是等于 j 给 i 的分数。
          explanation:
            en: With Q = K the score matrix is symmetric. Separate projections let one token seek another without being sought in return.
            zh: Q = K 时分数矩阵是对称的。使用不同投影，一个 token 才能关注另一个，而不必被对方同等关注。
        - text:
            en: "Content: with no K of its own, nothing is left to pass on."
            zh: 内容：没有独立的 K，就没有可以传递的信息。
          explanation:
            en: The content comes from V, which is untouched. K serves only for matching.
            zh: 内容来自 V，而 V 没有变。K 只用于匹配。
          family: qkv-roles
        - text:
            en: "Context: each token could score only itself, never the others."
            zh: 上下文：每个 token 只能给自己打分，无法给别人打分。
          explanation:
            en: Every Query is still compared with every Key. The scores off the diagonal vanish only if the rows happen to be orthogonal, as in the identity example.
            zh: 每个 Query 仍会与所有 Key 比较。只有各行恰好正交（如单位矩阵的例子）时，对角线以外的分数才为 0。
          family: qkv-roles

  # Scaled scores and the causal mask.
  quiz_3:
    - id: zero-for-future
      prompt:
        en: To hide the future, someone sets the scaled scores of future positions to 0 and then takes the softmax of each row. What is the result?
        zh: 为了挡住未来，有人把未来位置的缩放分数改成 0，再对每一行做 softmax。结果会怎样？
      options:
        - text:
            en: Future weights are 0, and each row sums to 1.
            zh: 未来位置的权重为 0，每行之和为 1。
          explanation:
            en: A score of 0 is not a weight of 0, since exp(0) = 1. Only −∞, or a hugely negative score, gives weight 0.
            zh: 分数为 0 不等于权重为 0，因为 exp(0) = 1。只有 −∞ 或极大的负数才会得到权重 0。
          family: mask-application
        - text:
            en: Future weights are 0, but rows sum to less than 1.
            zh: 未来位置的权重为 0，但行和小于 1。
          explanation:
            en: That is what zeroing the weights after the softmax does. Here the zeros go in before it, and the softmax turns them into positive weights.
            zh: 这是在 softmax 之后把权重置 0 的结果。这里是在 softmax 之前置 0，softmax 会把这些 0 变成正的权重。
          family: mask-application
        - text:
            en: Future weights are positive, and rows sum to over 1.
            zh: 未来位置的权重为正，行和大于 1。
          explanation:
            en: The future does get weight, but a softmax divides by the row's own total, so the row sums to 1 whatever the scores are.
            zh: 未来位置确实得到了权重，但 softmax 会除以本行的总和，所以无论分数是多少，行和都是 1。
          family: softmax-formula
        - text:
            en: Future weights are positive, and each row sums to 1.
            zh: 未来位置的权重为正，每行之和为 1。
          explanation:
            en: Since exp(0) = 1, the future still takes a share. The rows sum to 1 all the same, so a check of row sums alone would miss this bug.
            zh: 因为 exp(0) = 1，未来位置仍会分到权重。行和依然是 1，所以只检查行和发现不了这个错误。
    - id: wider-heads
      prompt:
        en: The entries of Q and K are independent, with mean 0 and variance 1. The head width D grows from 4 to 256, and the scores are not scaled. What tends to happen to a row of weights?
        zh: Q 和 K 的各元素相互独立，均值为 0、方差为 1。每个头的宽度 D 从 4 增大到 256，而分数不做缩放。一行权重通常会怎样变化？
      options:
        - text:
            en: It piles up on one key, because the scores spread further apart.
            zh: 集中到某一个 key 上，因为分数之间的差距变大。
          explanation:
            en: A sum of D such products has standard deviation √D, so the gaps grow and the softmax saturates. Dividing by √D undoes that.
            zh: D 个这样的乘积之和，标准差为 √D，分数差距随之变大，softmax 趋于饱和。除以 √D 正好抵消这一点。
        - text:
            en: It evens out, because a longer dot product averages the noise away.
            zh: 变得更均匀，因为更长的点积把随机性平均掉了。
          explanation:
            en: A dot product is a sum, not an average, so its spread grows with D. It is dividing by D that would flatten the weights.
            zh: 点积是求和而不是求平均，波动会随 D 增大。除以 D 才会让权重趋于均匀。
          family: scale
        - text:
            en: It stays as it was, because a softmax cancels any common factor.
            zh: 保持不变，因为 softmax 会约掉公共的倍数。
          explanation:
            en: A softmax cancels a constant added to every score, not a factor. Multiplying the scores widens their gaps.
            zh: softmax 抵消的是加在所有分数上的常数，而不是倍数。分数成倍放大，差距也随之放大。
          family: softmax-formula
        - text:
            en: It sums to more than 1, because √D is what normalises it.
            zh: 总和超过 1，因为归一化靠的是除以 √D。
          explanation:
            en: The softmax makes a row sum to 1, with or without scaling. √D controls only how sharp the row is.
            zh: 让行和为 1 的是 softmax，与是否缩放无关。√D 只控制分布有多尖锐。
          family: scale
    - id: equal-scores
      prompt:
        en: Causal self-attention runs over four tokens, and all the scaled scores happen to be equal. What are the weights of the second token's query?
        zh: 对 4 个 token 做因果 self-attention，所有缩放分数恰好相等。第二个 token 的 query 得到的权重是多少？
      options:
        - text: {en: "[1/4, 1/4, 0, 0]", zh: "[1/4, 1/4, 0, 0]"}
          explanation:
            en: This masks after the softmax, so the row sums to only 1/2. Masking first lets the allowed keys share all the weight.
            zh: 这是在 softmax 之后才加 mask，行和只有 1/2。先加 mask，允许读取的 key 才能分到全部权重。
          family: mask-application
        - text: {en: "[1/2, 1/2, 0, 0]", zh: "[1/2, 1/2, 0, 0]"}
          explanation:
            en: The second token may read the first and itself. Their scores are equal, so each gets half.
            zh: 第二个 token 可以读取第一个 token 和它自己。两者分数相等，各得一半。
        - text: {en: "[0, 1/3, 1/3, 1/3]", zh: "[0, 1/3, 1/3, 1/3]"}
          explanation:
            en: This mask faces the wrong way. It hides the past and shows the future.
            zh: 这个 mask 的方向反了：挡住了过去，露出了未来。
          family: mask-shape
        - text: {en: "[1, 0, 0, 0]", zh: "[1, 0, 0, 0]"}
          explanation:
            en: This hides the diagonal too. A token may read itself; otherwise the first token would have nothing to read.
            zh: 这把对角线也挡住了。token 可以读取自己，否则第一个 token 将没有任何可读的位置。
          family: mask-shape

  # Multi-head shapes.
  quiz_4:
    - id: more-heads
      prompt:
        en: The model width C stays fixed while the number of heads H doubles. For the same input, what happens to the number of elements in the scores and in the merged output?
        zh: 模型宽度 C 不变，头数 H 加倍。对同样的输入，scores 和合并多头后的输出，元素总数各会怎样变化？
      options:
        - text:
            en: Both the scores and the merged output double.
            zh: scores 和合并后的输出都加倍。
          explanation:
            en: Heads divide the width among them. With twice as many, each is half as wide, and merged they are still C wide.
            zh: 各个头是分摊宽度的。头数加倍，每个头的宽度减半，合并后仍然是 C。
          family: head-roles
        - text:
            en: The scores double; the merged output stays.
            zh: scores 加倍，合并后的输出不变。
          explanation:
            en: Each head has a full table of scores, whatever its width. The widths of the heads still add up to C.
            zh: 无论宽度多少，每个头都有一张完整的分数表；而各个头的宽度加起来仍是 C。
        - text:
            en: Neither the scores nor the merged output change.
            zh: scores 和合并后的输出都不变。
          explanation:
            en: Halving D does not shrink the scores, because the dot product sums D away. Twice the heads means twice the tables.
            zh: D 减半并不会让 scores 变小，因为 D 在点积中已被消去。头数加倍，分数表的张数就加倍。
          family: shape-axis
        - text:
            en: The scores stay; the merged output doubles.
            zh: scores 不变，合并后的输出加倍。
          explanation:
            en: The heads do not share one table of scores, and none returns the whole width. Each has its own table and its own part of C.
            zh: 各个头并不共用一张分数表，也不会各自输出完整的宽度。每个头有自己的分数表，只占 C 的一部分。
          family: head-roles
    - id: reshape-only
      prompt:
        en: To split Q of shape [B, T, C] into heads, someone reshapes it straight to [B, H, T, D], with no transpose. C = H × D, and H and T are above 1. What happens?
        zh: 为了把 shape 为 [B, T, C] 的 Q 拆成多个头，有人不做 transpose，直接 reshape 成 [B, H, T, D]。已知 C = H × D，H 和 T 都大于 1。会发生什么？
      options:
        - text:
            en: It raises an error, because reshape cannot put H in front of T.
            zh: 会报错，因为 reshape 不能把 H 放到 T 前面。
          explanation:
            en: A reshape asks only that the element count stays the same. It runs without complaint, which is what makes this bug hard to find.
            zh: reshape 只要求元素总数不变，所以不会报错。这正是这个错误难以发现的原因。
          family: shape-axis
        - text:
            en: It works, because reshape moves the data to fit the new axes.
            zh: 结果正确，因为 reshape 会按新的轴重新排列数据。
          explanation:
            en: A reshape keeps the elements in their order and only regroups them. Changing the order of axes takes a transpose.
            zh: reshape 保持元素的先后顺序，只是重新分组。改变轴的顺序必须用 transpose。
          family: shape-axis
        - text:
            en: It runs, but the rows of a head no longer match the tokens.
            zh: 能运行，但每个头里的各行不再与 token 一一对应。
          explanation:
            en: The elements keep their order, so slices of one token fill several rows of the same head. The shape is right and the meaning is wrong.
            zh: 元素顺序没有变，同一个 token 的几段特征会占据同一个头的好几行。shape 对了，语义却错了。
        - text:
            en: It runs, but different sentences of the batch get mixed.
            zh: 能运行，但 batch 中不同句子的数据会混在一起。
          explanation:
            en: B is still the first axis and keeps its size, so each sentence keeps its own elements. The mix-up is between tokens and heads.
            zh: B 仍是第一个轴且大小不变，每个句子的元素都留在原处。被打乱的是 token 和头。
          family: shape-axis
    - id: one-more-key
      prompt:
        en: Multi-head attention gets one more key, with its value, while the queries stay the same. Which shapes change?
        zh: 在多头注意力中增加一个 key 及其 value，query 保持不变。哪些张量的 shape 会改变？
      options:
        - text:
            en: The weights gain a row, and the output gains a row too.
            zh: weights 多一行，output 也多一行。
          explanation:
            en: Rows belong to queries, in the weights and in the output. A new key adds a column.
            zh: 无论在 weights 还是 output 中，行都对应 query。新增的 key 增加的是一列。
          family: shape-axis
        - text:
            en: The weights gain a column, and the output gains a row.
            zh: weights 多一列，output 多一行。
          explanation:
            en: The output has a row for each query, not for each value. The key axis is summed away when the values are mixed.
            zh: output 的每一行对应一个 query，而不是一个 value。对 Value 加权求和时，key 轴被消去了。
          family: shape-axis
        - text:
            en: The weights gain a row, and the output keeps its shape.
            zh: weights 多一行，output 的 shape 不变。
          explanation:
            en: The two token axes are swapped here. A row of weights belongs to one query, and holds an entry for every key.
            zh: 这里把两个 token 轴弄反了。weights 的一行属于一个 query，其中每个 key 各占一个元素。
          family: shape-axis
        - text:
            en: The weights gain a column, and the output keeps its shape.
            zh: weights 多一列，output 的 shape 不变。
          explanation:
            en: Each query has one more key to weigh, but still sums all the values into a single row.
            zh: 每个 query 多了一个要分配权重的 key，但所有 Value 仍被汇总成一行。

  # The decoder block.
  quiz_5:
    - id: without-attention
      prompt:
        en: You remove the attention sublayer from every decoder block, and keep the FFN, the LayerNorms and the residual connections. What can the output at position 5 now depend on?
        zh: 把每个 Decoder Block 的 attention 子层都去掉，保留 FFN、LayerNorm 和 residual 连接。此时第 5 个位置的输出可能依赖哪些输入？
      options:
        - text:
            en: Positions 1 to 5, because the residual carries earlier tokens along.
            zh: 第 1 到 5 个位置，因为 residual 会把前面的 token 带过来。
          explanation:
            en: A residual connection runs from layer to layer at one position. It never runs from one token to the next.
            zh: residual 连接是在同一个位置上从一层通向下一层，不会从一个 token 通向另一个 token。
          family: residual
        - text:
            en: Every position, because the FFN is a fully connected network.
            zh: 所有位置，因为 FFN 是全连接网络。
          explanation:
            en: The FFN is fully connected across the features of one token. It is applied to each position separately.
            zh: FFN 的“全连接”发生在同一个 token 的各个特征之间，它对每个位置是分别计算的。
          family: block-roles
        - text:
            en: Position 5 alone, because all that is left works token by token.
            zh: 只有第 5 个位置，因为剩下的部分都是逐 token 计算的。
          explanation:
            en: Attention is the only part of the block that moves information between positions. FFN, LayerNorm and residual all stay within a row.
            zh: attention 是 Block 中唯一在不同位置之间传递信息的部分。FFN、LayerNorm 和 residual 都只在一行之内计算。
        - text:
            en: Every position, because LayerNorm averages over the sentence.
            zh: 所有位置，因为 LayerNorm 会在整句话上求平均。
          explanation:
            en: LayerNorm takes its mean and variance over one token's features. Averaging over the sentence would leak the future.
            zh: LayerNorm 的均值和方差是在单个 token 的特征上计算的。若在整句话上求平均，就会泄露未来的信息。
          family: block-roles
    - id: ffn-width
      prompt:
        en: The FFN of a decoder block widens each token from C to 4C features, and then projects back to C. Why does it have to come back to C?
        zh: Decoder Block 的 FFN 先把每个 token 从 C 维扩展到 4C 维，再投影回 C 维。为什么必须回到 C 维？
      options:
        - text:
            en: Its result is added, entry by entry, to the sublayer's input.
            zh: 它的结果要与这个子层的输入逐元素相加。
          explanation:
            en: A residual connection is a sum, and both terms need the same shape. That is also why blocks can be stacked.
            zh: residual 连接是加法，两项的 shape 必须一致。Block 也因此可以层层堆叠。
        - text:
            en: Its result is joined to the end of the input, so widths must match.
            zh: 它的结果要拼接在输入后面，所以宽度必须一致。
          explanation:
            en: A residual adds; it does not concatenate. Concatenating would allow any width, and would widen the model at every block.
            zh: residual 是相加，不是拼接。拼接并不要求宽度一致，而且会让模型每过一个 Block 就变宽一次。
          family: residual
        - text:
            en: Its result holds one score for each entry of the vocabulary.
            zh: 它的结果要为词表中的每个条目给出一个分数。
          explanation:
            en: C is the model width, not the vocabulary size. Vocabulary scores come from a separate projection after the last block.
            zh: C 是模型宽度，不是词表大小。词表上的分数来自最后一个 Block 之后的另一个投影。
          family: block-roles
        - text:
            en: Its four parts are heads, which have to be merged again.
            zh: 扩展出的四份是四个头，必须重新合并。
          explanation:
            en: Heads belong to attention. The FFN's 4C features are one hidden layer, on which the nonlinearity acts.
            zh: 多头属于 attention。FFN 的 4C 维只是一个隐藏层，非线性变换就作用在这一层上。
          family: block-roles
    - id: edit-one-token
      prompt:
        en: Six tokens go through a stack of causal decoder blocks. You replace the fourth token and run it again. Which output positions can change?
        zh: 6 个 token 经过多层因果 Decoder Block。把第 4 个 token 换掉后重新运行，哪些位置的输出可能改变？
      options:
        - text:
            en: Position 4 alone, because a block treats each token separately.
            zh: 只有第 4 个，因为 Block 对每个 token 分别处理。
          explanation:
            en: That is true of the FFN, but not of attention, through which positions 5 and 6 read position 4.
            zh: FFN 是这样，attention 却不是：第 5、6 个位置会通过 attention 读取第 4 个位置。
          family: block-roles
        - text:
            en: Positions 1 to 4, because the mask lets information flow backwards.
            zh: 第 1 到 4 个，因为 mask 只允许信息传向更早的位置。
          explanation:
            en: Positions 1 to 4 are what position 4 reads. It is read by itself and by the positions after it.
            zh: 第 1 到 4 个是第 4 个位置能读取的范围；能读取它的，是它自己和它后面的位置。
          family: mask-shape
        - text:
            en: Positions 4 to 6, because no layer lets a token read a later one.
            zh: 第 4 到 6 个，因为每一层都不允许读取后面的 token。
          explanation:
            en: Every attention layer is masked and everything else works token by token, so positions 1 to 3 never see the change.
            zh: 每一层 attention 都有 mask，其余部分又都是逐 token 计算，所以前 3 个位置始终看不到这个改动。
        - text:
            en: Positions 1 to 6, because deeper layers reach around the mask.
            zh: 第 1 到 6 个，因为层数多了以后信息能绕过 mask。
          explanation:
            en: Each layer passes information only to the same or a later position, so no chain of layers leads back to an earlier one.
            zh: 每一层只把信息传给当前或更靠后的位置，叠多少层都不会传回更早的位置。
          family: causality

  # The last step of the two-token derivation. It has to hold for any variant's numbers.
  hand_counterfactual:
    - id: counterfactual
      prompt:
        en: Compare the first row with and without the mask. What does the difference prove?
        zh: 比较有 mask 和没有 mask 时的第一行。两者的差别证明了什么？
      options:
        - text:
            en: Without the mask, the first row of weights no longer sums to 1.
            zh: 没有 mask 时，第一行权重之和不再是 1。
          explanation:
            en: The softmax makes the row sum to 1 either way. The mask decides which keys may share that 1.
            zh: 无论有没有 mask，softmax 都让行和为 1。mask 决定的是哪些 key 可以参与分配。
          family: softmax-formula
        - text:
            en: Without the mask, the first query mixes in a later token's Value.
            zh: 没有 mask 时，第一个 query 混入了后面 token 的 Value。
          explanation:
            en: The second token now gets weight, so the first output depends on the future. The mask is what enforces causality.
            zh: 第二个 token 分到了权重，第一个位置的输出因此依赖未来。因果约束正是靠 mask 来保证的。
        - text:
            en: Without the mask, the first query sees more and so predicts better.
            zh: 没有 mask 时，第一个 query 看到得更多，因此预测得更好。
          explanation:
            en: What it sees is the very token that it should predict. That token does not exist yet during generation, so this is a leak, not a gain.
            zh: 它多看到的正是自己要预测的那个 token。逐步生成时这个 token 还不存在，所以这是泄露，不是改进。
          family: causality
        - text:
            en: Without the mask, the scores grow too large for a stable softmax.
            zh: 没有 mask 时，分数会大到让 softmax 不稳定。
          explanation:
            en: The scores here are small, and the mask leaves the allowed ones as they are. Keeping their size in check is the job of √D.
            zh: 这里的分数很小，mask 也不改变允许读取的那些分数。控制分数尺度的是 √D。
          family: scale
