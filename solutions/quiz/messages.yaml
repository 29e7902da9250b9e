# The wording of the computed quiz items: `item.ID.prompt`, an option's form in `item.ID.option`, and
# an explanation for `right` and for each misconception. Options are shuffled, so cite no letter.
# A placeholder is one of the item's numbers, `{right}`, or the option's own `{answer}`.
format: 1

# From text to X.
item.row-of-x.prompt:
  en: >-
    A sentence has the token ids {ids}. The rows of the token embedding table are {E}, and those of
    the position embedding table are {P}. X is built from both in the usual way. Ids, positions and
    rows all count from 0. What is row {position} of X?
  zh: 一句话的 token id 依次为 {ids}。token embedding 表的各行是 {E}，位置 embedding 表的各行是 {P}，X 按通常的方式由这两张表得到。id、位置和行号都从 0 开始。X 的第 {position} 行是什么？
item.row-of-x.right:
  en: >-
    Position {position} holds the id {id}. The id picks row {id} of the token table, the position
    picks row {position} of the position table, and the two are added. One says what the token is,
    and the other where it stands.
  zh: 位置 {position} 上的 id 是 {id}。按 id 取 token 表的第 {id} 行，按位置取位置表的第 {position} 行，两者相加。前者表示“是什么”，后者表示“在哪里”。
item.row-of-x.position.left-out:
  en: >-
    That is the token's embedding alone, which is the same wherever the token stands. X also adds
    row {position} of the position table; without it, no score could depend on where a token stands.
  zh: 这只是 token embedding，无论 token 在哪个位置都一样。X 还要加上位置表的第 {position} 行，否则注意力分数就与 token 所在的位置无关了。
item.row-of-x.position.by-id:
  en: >-
    This looks up the position table with the id {id}. A token would then carry the same position
    vector everywhere. That table is indexed by the place in the sentence, which is {position}.
  zh: 这是拿 id {id} 去查了位置表，那样同一个 token 无论在哪里都会得到同一个位置向量。位置表要按句中的位置来查，这里是 {position}。
item.row-of-x.token-embedding.by-position:
  en: >-
    This looks up the token table with the position {position}, so every sentence would get the
    same X. That table is indexed by the id that stands there, which is {id}.
  zh: 这是拿位置 {position} 去查了 token 表，那样任何句子得到的 X 都一样。token 表要按该位置上的 id 来查，这里是 {id}。
item.row-of-x.token-embedding.tables-exchanged:
  en: >-
    The two indices have changed tables. The token table has a row for each entry of the vocabulary,
    and takes the id {id}; the position table has one for each place, and takes {position}.
  zh: 两个索引用反了。token 表的每一行对应词表中的一个条目，要用 id {id} 来查；位置表的每一行对应一个位置，要用 {position} 来查。

item.changed-rows.prompt:
  en: >-
    A sentence has the token ids {ids}, and X is its token embedding plus its position embedding. You
    change row {id} of the token table and row {position} of the position table, and nothing else.
    Ids, positions and rows all count from 0. Which rows of X change?
  zh: 一句话的 token id 依次为 {ids}，X 是 token embedding 与位置 embedding 之和。现在只改动 token 表的第 {id} 行和位置表的第 {position} 行。id、位置和行号都从 0 开始。X 的哪些行会改变？
item.changed-rows.option: {en: "Rows {answer}", zh: "第 {answer} 行"}
item.changed-rows.right:
  en: >-
    Row {id} of the token table is used wherever the id {id} stands, at positions {first} and
    {second}. Row {position} of the position table is used at position {position}, whatever token is
    there. No other row of X reads either.
  zh: id {id} 出现在位置 {first} 和 {second}，这两处都用到 token 表的第 {id} 行。位置表的第 {position} 行只用于位置 {position}，与那里是什么 token 无关。X 的其余各行都用不到这两行。
item.changed-rows.token-embedding.by-position:
  en: >-
    Row {id} of the token table belongs to the id {id}, and not to position {id}. Look for that id in
    the sentence: it stands at positions {first} and {second}.
  zh: token 表的第 {id} 行属于 id {id}，而不是位置 {id}。要在句子里找这个 id：它出现在位置 {first} 和 {second}。
item.changed-rows.token-embedding.tables-exchanged:
  en: >-
    This indexes the token table by position and the position table by id. It is the other way round:
    every occurrence of the id {id} shares one row of the token table, and position {position} has its
    row of the position table to itself.
  zh: 这是按位置去查 token 表、按 id 去查位置表，恰好反了。id {id} 的每次出现都共用 token 表的同一行，而位置表的第 {position} 行只属于位置 {position}。
item.changed-rows.position.by-id:
  en: >-
    This takes row {position} of the position table for the tokens whose id is {position}. That table
    knows nothing of ids: its row {position} is added at position {position}.
  zh: 这是把位置表的第 {position} 行当成了 id 为 {position} 的 token 所用的行。位置表与 id 无关，它的第 {position} 行只加在位置 {position} 上。
item.changed-rows.token-embedding.has-context:
  en: >-
    A change spreads to later positions only through attention, which has not run yet. A row of X
    is two lookups for that one token, and knows nothing of the tokens before it.
  zh: 改动要经过 attention 才会传到后面的位置，而这时 attention 还没有开始。X 的每一行只是为这一个 token 查了两次表，不含前文的任何信息。

# The roles of Q, K and V.
item.sharp-lookup.prompt:
  en: >-
    In one self-attention head without a mask, tokens 1 to 4 have the Queries {Q}, the Keys {K} and
    the Values {V}. Suppose that the softmax is so sharp that the highest score gets all the weight.
    What is the output for token {token}?
  zh: 在一个没有 mask 的 self-attention 头中，第 1 至 4 个 token 的 Query 依次为 {Q}，Key 依次为 {K}，Value 依次为 {V}。假设 softmax 极其尖锐，权重全部落在分数最高的一项上。第 {token} 个 token 的输出是什么？
item.sharp-lookup.right:
  en: >-
    Token {token} asks with its Query {query}. Its dot products with the four Keys are {scores}, so
    token {winner} is the best match, and that token's Value is passed on.
  zh: 第 {token} 个 token 用自己的 Query {query} 去检索，与四个 Key 的点积依次为 {scores}。第 {winner} 个 token 最匹配，传过来的就是它的 Value。
item.sharp-lookup.qkv-roles.key-asks:
  en: >-
    This compares the Key of token {token} with every Query, which says who is looking for it. Its
    own output depends on what it looks for: its Query against every Key.
  zh: 这是拿第 {token} 个 token 的 Key 去和各个 Query 比较，得到的是“谁在找它”。它自己的输出取决于“它在找什么”，应当用它的 Query 去和各个 Key 比较。
item.sharp-lookup.qkv-roles.value-matched:
  en: >-
    This is the Value that fits the Query best, but Values take no part in the scores. The Keys
    decide which token is read, and only then is its Value fetched.
  zh: 这是与 Query 点积最大的 Value，但 Value 并不参与打分。读取哪个 token 由 Key 决定，之后才取出它的 Value。
item.sharp-lookup.qkv-roles.own-value:
  en: >-
    This is the Value of token {token} itself, which is what it offers to whoever reads it. What it
    receives is the Value of the token whose Key fits its Query best: token {winner}.
  zh: 这是第 {token} 个 token 自己的 Value，是它被读取时提供的内容。它得到的内容来自 Key 与它的 Query 最匹配的 token，即第 {winner} 个。
item.sharp-lookup.qkv-roles.key-passed-on:
  en: >-
    Token {winner} is indeed the best match, but this is its Key. A Key only serves to be found; the
    content that is passed on is the Value.
  zh: 最匹配的确实是第 {winner} 个 token，但这是它的 Key。Key 只用于匹配，传递的内容是 Value。

item.mixed-values.prompt:
  en: >-
    For tokens 1 to 3, one head's weights softmax(QKᵀ/√D) have the rows {W}. Each Value is a single
    number, and they are {V}. What is the output for token {token}?
  zh: 对于第 1 至 3 个 token，某个头的权重 softmax(QKᵀ/√D) 的各行是 {W}。每个 Value 只有一个数，依次为 {V}。第 {token} 个 token 的输出是多少？
item.mixed-values.right:
  en: >-
    Row {token} holds what the Query of token {token} gives to each Key: {row}. Multiply each token's
    Value by its weight in that row and add them up, which gives {right}.
  zh: 第 {token} 行是第 {token} 个 token 的 Query 分给各个 Key 的权重：{row}。把各个 Value 乘以对应的权重再相加，得到 {right}。
item.mixed-values.qkv-roles.column:
  en: >-
    This uses column {token}, which says how much each Query reads token {token}, and does not even
    sum to 1. What token {token} reads is in its row, {row}.
  zh: 这里用的是第 {token} 列，它表示各个 Query 对第 {token} 个 token 的关注程度，加起来也不等于 1。这个 token 自己读取多少，要看它所在的行 {row}。
item.mixed-values.qkv-roles.own-value:
  en: >-
    This only scales the token's own Value by its weight on itself. The other weights in {row} bring
    in the other tokens' Values, and that is how tokens exchange information.
  zh: 这只是把该 token 自己的 Value 乘以它对自己的权重。{row} 中的其余权重还会带来其他 token 的 Value，token 之间正是这样交换信息的。
item.mixed-values.value-mix.winner:
  en: >-
    This is the Value with the largest weight. Attention does not pick a winner: every Value
    contributes in proportion to its weight in {row}.
  zh: 这是权重最大的那个 Value。attention 并不是只挑一个，每个 Value 都按它在 {row} 中的权重计入输出。
item.mixed-values.value-mix.unweighted:
  en: >-
    This adds up the Values without their weights, so every token would get the same output, whatever
    its Query. Each Value is first multiplied by its weight in {row}.
  zh: 这是把各个 Value 直接相加，那样无论 Query 是什么，每个 token 的输出都一样。应当先把各个 Value 乘以它在 {row} 中的权重。

# Scaled scores and the causal mask.
item.masked-weight.prompt:
  en: >-
    Causal self-attention runs over tokens 1 to 6. Take the scaled scores of token {query}'s query
    against all six keys, before any mask: their exponentials are {row}. What weight does that query
    give to token {key} in the end?
  zh: 对第 1 至 6 个 token 做因果 self-attention。第 {query} 个 token 的 query 与六个 key 的缩放分数（尚未加 mask）取指数后依次为 {row}。这个 query 最终分给第 {key} 个 token 的权重是多少？
item.masked-weight.right:
  en: >-
    The query may read tokens 1 to {query}. The later scores become -∞, whose exponential is 0, so
    the row is normalised over the first {query} alone: {own} out of {total}.
  zh: 这个 query 可以读取第 1 至 {query} 个 token。之后的分数被置为 -∞，取指数后为 0，所以只在前 {query} 项上归一化：{own} 除以 {total}。
item.masked-weight.mask-application.after-softmax:
  en: >-
    This divides by the sum of all six, as if the future were masked after the softmax, or not at
    all. Future tokens would then still take their share. Mask first, and the sum is {total}.
  zh: 这是除以了全部六项之和，相当于在 softmax 之后才加 mask，或者根本没加，未来的 token 仍然分走了权重。应当先加 mask，此时分母是 {total}。
item.masked-weight.mask-application.zero-score:
  en: >-
    This sets the future scores to 0. But exp(0) is 1, so each future token still adds 1 to the sum,
    and gets a weight. Only a score of -∞ adds nothing, which leaves {total}.
  zh: 这是把未来位置的分数置成了 0。但 exp(0) = 1，每个未来的 token 仍给分母加 1，也仍有权重。只有置为 -∞ 才不计入，此时分母是 {total}。
item.masked-weight.mask-shape.no-diagonal:
  en: >-
    This leaves token {query} itself out of the sum. The mask hides only what comes later: a token
    may read itself, or the first one would have nothing to read.
  zh: 这里的分母漏掉了第 {query} 个 token 自己。mask 只遮住后面的位置；token 可以读取自己，否则第一个 token 就无内容可读了。
item.masked-weight.mask-shape.by-key:
  en: >-
    This cuts the row off after the key, token {key}. Where a row ends depends on its query: all its
    weights share one sum, over tokens 1 to {query}.
  zh: 这是在 key 所在的第 {key} 个 token 处截断了。一行到哪里为止取决于 query：这一行的所有权重共用一个分母，即第 1 至 {query} 项之和。
item.masked-weight.mask-shape.reversed:
  en: >-
    Token {key} comes before token {query}, so it is the past, and may be read. A weight of 0 there
    means a mask that faces the wrong way.
  zh: 第 {key} 个 token 在第 {query} 个之前，属于过去，是可以读取的。它的权重为 0，说明 mask 的方向反了。

item.weight-ratio.prompt:
  en: >-
    An attention layer is {C} wide and has {H} heads. In one head, a query's dot products with two
    keys are {first} and {second}, before scaling. Neither key is masked. What is the first key's weight
    divided by the second's?
  zh: 某个 attention 层的宽度为 {C}，共有 {H} 个头。在其中一个头里，某个 query 与两个 key 的点积（尚未缩放）分别为 {first} 和 {second}，两个 key 都没有被遮住。第一个 key 的权重是第二个的多少倍？
item.weight-ratio.right:
  en: >-
    Each head is D = {C}/{H} = {D} wide, so the scores are divided by √D = {root}. The softmax's sum
    is the same for both keys and cancels, which leaves exp(({first} − {second})/{root}). Only the
    gap between scaled scores matters.
  zh: 每个头的宽度 D = {C}/{H} = {D}，所以分数要除以 √D = {root}。两个权重的分母相同，相除后约去，剩下 exp(({first} − {second})/{root})。起作用的只是缩放后分数的差。
item.weight-ratio.scale.left-out:
  en: >-
    This is the ratio without any scaling. A softmax cancels a number that is added to every score,
    but not a factor: dividing by √D = {root} narrows the gap of {gap}, and so evens the weights out.
  zh: 这是不做缩放时的比值。给所有分数加上同一个数，softmax 不变；同除以一个数则不然：除以 √D = {root} 会缩小 {gap} 这个差距，使权重更平缓。
item.weight-ratio.scale.no-root:
  en: >-
    This divides by D = {D}. It is the variance of a dot product that grows like D; its typical size
    grows like √D, so the divisor is {root}.
  zh: 这是除以了 D = {D}。随 D 成比例增长的是点积的方差，点积本身的大小按 √D 增长，所以应除以 {root}。
item.weight-ratio.scale.model-width:
  en: >-
    This divides by the root of the whole width, {C}. A head's dot product sums over only its own
    {D} features, so the divisor is √{D} = {root}.
  zh: 这是除以了总宽度 {C} 的平方根。一个头的点积只对它自己的 {D} 个特征求和，所以应除以 √{D} = {root}。
item.weight-ratio.scale.head-count:
  en: >-
    This divides by the root of the number of heads, {H}. The scale makes up for the number of terms
    in one dot product, which is the width of a head, {D}.
  zh: 这是除以了头数 {H} 的平方根。缩放要抵消的是一次点积中求和项数的影响，项数是每个头的宽度 {D}。
item.weight-ratio.softmax-formula.proportional:
  en: >-
    This is the ratio of the scores themselves. Weights are in proportion to the exponentials of the
    scaled scores, so their ratio depends on the difference, {first} − {second}.
  zh: 这是两个分数本身的比值。权重与缩放后分数的指数成正比，所以权重之比取决于两者的差 {first} − {second}。

# Multi-head shapes.
item.entry-after-split.prompt:
  en: >-
    One sentence's Q has {T} rows, one for each token, and {C} columns. It is split into {H} heads in
    the usual way: one reshape, and then one transpose that puts the head axis first. Everything
    counts from 0. Where does the number in row {t}, column {c} of Q end up?
  zh: 某句话的 Q 有 {T} 行（每个 token 一行）、{C} 列。按通常的做法把它拆成 {H} 个头：先 reshape，再 transpose，把 head 轴移到最前面。所有编号都从 0 开始。Q 中第 {t} 行第 {c} 列的数最终在哪里？
item.entry-after-split.option:
  en: "Head {h}, row {r}, column {d}"
  zh: 第 {h} 个头的第 {r} 行第 {d} 列
item.entry-after-split.right:
  en: >-
    Each head takes D = {C}/{H} = {D} neighbouring columns of every token. Since {c} = {head} × {D} +
    {column}, this is column {column} of head {head}. The transpose only reorders the axes, so the
    number stays with token {t}.
  zh: 每个头从每个 token 中取连续的 D = {C}/{H} = {D} 列。因为 {c} = {head} × {D} + {column}，所以它是第 {head} 个头的第 {column} 列。transpose 只改变轴的顺序，这个数仍属于第 {t} 个 token。
item.entry-after-split.head-roles.dealt-in-turn:
  en: >-
    This deals the columns out to the heads in turn, as a reshape of the last axis to [D, H] would.
    It is reshaped to [H, D], so each head gets {D} columns in a row.
  zh: 这是把各列轮流分给各个头，相当于把最后一轴 reshape 成 [D, H]。实际上是 reshape 成 [H, D]，每个头得到连续的 {D} 列。
item.entry-after-split.head-roles.width-is-count:
  en: >-
    This cuts the columns into groups of {H}, but {H} is how many heads there are. Each is
    D = {C}/{H} = {D} wide.
  zh: 这是按每 {H} 列一组来切分，但 {H} 是头的个数。每个头的宽度是 D = {C}/{H} = {D}。
item.entry-after-split.head-roles.tokens-shared-out:
  en: >-
    This shares the tokens out among the heads, and leaves each row whole. Heads share out the
    features instead: every head sees all {T} tokens, with {D} columns of each.
  zh: 这是把 token 分给了各个头，每一行保持完整。各个头分的其实是特征：每个头都能看到全部 {T} 个 token，但只取各自的 {D} 列。
item.entry-after-split.shape-axis.reshape-only:
  en: >-
    This is where a single reshape to [{H}, {T}, {D}] would put it. A reshape keeps the numbers in
    their order, so a head would get a run of pieces of just a few tokens. Reshape to
    [{T}, {H}, {D}] and then transpose, and row {t} stays row {t}.
  zh: 这是直接 reshape 成 [{H}, {T}, {D}] 的结果。reshape 不改变数的先后顺序，一个头拿到的只是少数几个 token 的连续片段。先 reshape 成 [{T}, {H}, {D}] 再 transpose，第 {t} 行才仍是第 {t} 行。

item.count-softmaxes.prompt:
  en: >-
    An attention layer is {C} wide, has {H} heads and uses no mask. It gets a batch of {B} examples,
    each with {Tq} queries and {Tk} keys. Its weights fall into groups that each sum to 1. How many
    groups are there in all, and how many weights are in each?
  zh: 某个 attention 层的宽度为 {C}，共有 {H} 个头，不使用 mask。输入的 batch 有 {B} 个样本，每个样本有 {Tq} 个 query 和 {Tk} 个 key。它算出的权重可以分成若干组，每组之和为 1。一共有多少组，每组有多少个权重？
item.count-softmaxes.option:
  en: "{count} groups of {length}"
  zh: "{count} 组，每组 {length} 个"
item.count-softmaxes.right:
  en: >-
    The weights have the shape [B, H, Tq, Tk], and the softmax runs along the last axis. Each query,
    in each head of each example, shares a weight of 1 among the {Tk} keys: {B} × {H} × {Tq} groups.
  zh: 权重的 shape 是 [B, H, Tq, Tk]，softmax 沿最后一轴进行。每个样本、每个头里的每个 query 都把总量为 1 的权重分给 {Tk} 个 key，共 {B} × {H} × {Tq} 组。
item.count-softmaxes.softmax-axis.over-queries:
  en: >-
    This normalises each key over the {Tq} queries. It is a query whose output is a weighted average,
    so it is a query's weights, over the {Tk} keys, that must sum to 1.
  zh: 这是对每个 key 在 {Tq} 个 query 上做了归一化。每个 query 的输出是一次加权平均，所以和为 1 的应当是它分给 {Tk} 个 key 的权重。
item.count-softmaxes.softmax-axis.whole-matrix:
  en: >-
    This normalises a head's whole {Tq} × {Tk} matrix at once, so that its queries would compete for
    weight. Each query has a softmax of its own, over its row.
  zh: 这是把一个头的整个 {Tq} × {Tk} 矩阵一起归一化，各个 query 就会互相争夺权重。每个 query 都只对自己那一行单独做 softmax。
item.count-softmaxes.head-roles.shared-weights:
  en: >-
    This gives a query one set of weights for all heads. Each of the {H} heads has its own scores and
    its own softmax, which is what lets them read different tokens.
  zh: 这是让一个 query 在所有头里共用一组权重。{H} 个头各有自己的分数和 softmax，正因如此，它们才能关注不同的 token。
item.count-softmaxes.head-roles.heads-compete:
  en: >-
    This takes one softmax across all {H} heads, so that they would compete for weight. Heads do not
    meet until their outputs are merged: each normalises its own {Tk} scores.
  zh: 这是把 {H} 个头放在一起做一次 softmax，各个头就会互相争夺权重。各个头在合并输出之前互不相干，各自对自己的 {Tk} 个分数做归一化。
item.count-softmaxes.shape-axis.features-remain:
  en: >-
    {D} is the width of a head, and that axis is summed away in the dot product. What remains for a
    query is one score for each of the {Tk} keys.
  zh: "{D} 是每个头的宽度，这个轴在点积中已经被求和消去。每个 query 剩下的是对 {Tk} 个 key 的各一个分数。"

# The decoder block.
item.block-by-hand.prompt:
  en: >-
    Leave LayerNorm aside. A token enters a decoder block as {x}, and the attention sublayer returns
    {attended} for it. The FFN is a toy: it sets negative entries to 0, and multiplies the others by
    {factor}. What does the block return for this token?
  zh: 不考虑 LayerNorm。某个 token 进入 Decoder Block 时为 {x}，attention 子层对它的输出为 {attended}。FFN 做了简化：把负数置为 0，其余的数乘以 {factor}。这个 token 经过整个 Block 后是什么？
item.block-by-hand.right:
  en: >-
    Each sublayer's result is added to that sublayer's own input. After attention the token is {x} +
    {attended} = {middle}. The FFN makes {fed} of that, and adding it gives {right}.
  zh: 每个子层的结果都要加回该子层自己的输入。经过 attention 后是 {x} + {attended} = {middle}；FFN 由此算出 {fed}，再加回去得到 {right}。
item.block-by-hand.residual.first-left-out:
  en: >-
    This lets attention's result replace the token, so that {x} is lost. That result is an update:
    it is added to the token, and the FFN gets {middle}.
  zh: 这是用 attention 的结果替换了 token，原来的 {x} 就丢了。attention 的结果只是一个增量，要加到 token 上，所以 FFN 的输入是 {middle}。
item.block-by-hand.residual.second-left-out:
  en: >-
    This is the FFN's result alone, in which the negative entry is lost. The FFN has a residual
    connection too: its result is added to its input, {middle}.
  zh: 这只是 FFN 的结果，为负的那一项已经丢了。FFN 也有 residual 连接：它的结果要加回它的输入 {middle}。
item.block-by-hand.residual.from-block-input:
  en: >-
    This adds the FFN's result to the block's input, {x}, which drops attention's update from the
    sum. The second residual connection starts after the first, at {middle}.
  zh: 这是把 FFN 的结果加到了整个 Block 的输入 {x} 上，attention 的增量没有保留下来。第二条 residual 连接接在第一条之后，起点是 {middle}。
item.block-by-hand.block-roles.side-by-side:
  en: >-
    This gives {x} to both sublayers, side by side. They run one after the other: the FFN works on
    what attention has gathered, so its input is {middle}.
  zh: 这是把 {x} 同时交给了两个子层。它们是先后执行的：FFN 处理的是 attention 汇总之后的表示，所以它的输入是 {middle}。

item.two-changes.prompt:
  en: >-
    Tokens 1 to {T} go through a stack of {blocks} causal decoder blocks. You run it again with two
    changes, each made between a block's attention and its FFN: in the first block to the vector at
    position {early}, and in the last block to the one at position {late}. At which positions can the
    stack's output change?
  zh: 第 1 至 {T} 个 token 依次经过 {blocks} 个带 causal mask 的 Decoder Block。现在重新运行一遍并做两处改动，都在 attention 之后、FFN 之前：在第一个 Block 中改动位置 {early} 的向量，在最后一个 Block 中改动位置 {late} 的向量。最终哪些位置的输出可能改变？
item.two-changes.option: {en: "Positions {answer}", zh: "位置 {answer}"}
item.two-changes.right:
  en: >-
    Only attention carries anything between positions, and only to later ones. The change at {early}
    still has attention ahead of it, so it can reach {early} to {T}. The change at {late} has only an
    FFN ahead, which works token by token, so it stays where it is.
  zh: 只有 attention 能在位置之间传递信息，而且只能传给后面的位置。位置 {early} 的改动之后还有 attention，所以能影响位置 {early} 至 {T}；位置 {late} 的改动之后只剩逐 token 计算的 FFN，所以只影响它自己。
item.two-changes.block-roles.ffn-mixes:
  en: >-
    This lets the change at {late} spread too. But no attention comes after it, and the FFN mixes the
    features of one token, never the tokens.
  zh: 这是认为位置 {late} 的改动也会向后扩散。但它之后已经没有 attention 了，而 FFN 只混合同一个 token 的各个特征，不会跨 token。
item.two-changes.block-roles.nothing-mixes:
  en: >-
    The first block's FFN does keep the change at position {early}. But the next block's attention
    makes a Key and a Value of that vector, and every later position reads them.
  zh: 第一个 Block 的 FFN 确实不会把位置 {early} 的改动传出去。但下一个 Block 的 attention 会由这个向量算出 Key 和 Value，后面的每个位置都会读到。
item.two-changes.block-roles.one-step:
  en: >-
    This moves the change on by one position in each block. Attention is not limited to neighbours:
    in a single layer, position {T} reads position {early} directly.
  zh: 这是认为改动每经过一个 Block 只向后传一个位置。attention 并不限于相邻的 token：只需一层，位置 {T} 就能直接读取位置 {early}。
item.two-changes.mask-shape.reversed:
  en: >-
    These are the positions that {early} may read, and not those that read it. A token reads the
    past, so a change travels to later positions.
  zh: 这些是位置 {early} 能读取的位置，而不是会读取它的位置。token 读取的是过去，所以改动只会传向后面的位置。
item.two-changes.causality.leaks-with-depth:
  en: >-
    Depth opens no way around the mask. In every block a position reads only itself and earlier ones,
    so nothing that is changed at position {late} or later can reach position 1.
  zh: 层数再多也绕不过 mask。在每个 Block 中，一个位置都只读取自己和之前的位置，所以位置 {late} 及其后的改动不可能影响位置 1。
