# The ungraded practice notebook. Students get all of it, so keep graded items, oral checkpoints
# and attention code out. `pages` is Markdown; all other text is plain.
format: 1

pages:
  introduction:
    en: |
      # Attention: practice

      Nothing here is graded or handed in. The notebook works offline, and needs only NumPy.

      Choose *Run → Run All Cells*, and do so again whenever you reopen the notebook. The folded cell below holds the answers: run it, but leave it folded.

      | When | Do |
      |---|---|
      | Today | 1. the self-test, and 2. the oral cards |
      | After one day | 3. the data flow, from memory |
      | After seven days | 4. the shapes, and 5. the numbers |
      | Whenever you are stuck | 6. the cheat sheet |
    zh: |
      # 注意力：练习

      这里的内容不计分，也不用提交。只需要 NumPy，可离线使用。

      请选择 *运行 → 运行所有单元格*；每次重新打开都要再运行一遍。下面折叠的单元格里有答案：运行即可，不要展开。

      | 时间 | 内容 |
      |---|---|
      | 今天 | 第 1 节自测，第 2 节口答卡片 |
      | 一天后 | 第 3 节：凭记忆画出数据流 |
      | 七天后 | 第 4 节 shape 推导，第 5 节数值计算 |
      | 卡住的时候 | 第 6 节速查表 |
  self_test:
    en: |
      ## 1. Self-test

      Decide first, then click. Every option has an explanation, so afterwards click the ones that tempted you too.
    zh: |
      ## 1. 自测

      先想好再点击。每个选项都有解释，答完后也可以点开让你犹豫过的那些。
  cards:
    en: |
      ## 2. Oral cards

      Answer aloud, in full sentences with a “because” in them. Then click the card: its back does not give the answer, but a follow-up that a complete answer can stand up to.
    zh: |
      ## 2. 口答卡片

      先出声作答，用完整的句子讲清“因为……所以……”。再点击卡片：背面不是答案，而是一个追问。能答上追问，才算真正讲清楚了。
  day_1:
    en: |
      ## 3. Day 1: redraw the data flow

      On paper and from memory, draw the way from a batch of texts to the output of one decoder block, leaving out the LayerNorms. Then check your drawing:

      1. Move the lines below into the order in which they happen, and run the cell.
      2. Write the shape of each line's result between its quotes, such as `"T, C"`, and run it again.

      Use `B` (sentences), `T` (tokens), `C` (model width), `H` (heads) and `D` (width of a head). For `T` you may also write `Tq` (queries) or `Tk` (keys).
    zh: |
      ## 3. 一天后：重画数据流

      不查资料，在纸上画出从一批文本到一个 Decoder Block 输出的全过程（省略 LayerNorm）。然后检查你画的图：

      1. 把下面各行按实际发生的先后重新排序，运行单元格。
      2. 在每行的引号里写出这一步结果的 shape，例如 `"T, C"`，再运行一次。

      轴名使用 `B`（句子数）、`T`（token 数）、`C`（模型宽度）、`H`（头数）和 `D`（每个头的宽度）。`T` 也可以细分为 `Tq`（query 数）和 `Tk`（key 数）。
  day_7_shapes:
    en: |
      ## 4. Day 7: shapes

      Replace each `...` with a dict that names the axes in order, such as `dict(Tq=17, Tk=19)`; `elements` is a whole number. Run the cell as often as you like.
    zh: |
      ## 4. 七天后：shape 推导

      把每个 `...` 换成按顺序写出轴名的 dict，例如 `dict(Tq=17, Tk=19)`；`elements` 填一个整数。单元格可以反复运行。
  day_7_numbers:
    en: |
      ## 5. Day 7: numbers

      Work causal attention on two tokens with paper and a calculator, keeping four decimals. Write a matrix as `[[a, b], [c, d]]`, a first row as `[a, b]`, and a masked entry as `-np.inf` or `"-inf"`. A number is right within 0.01. These matrices are not symmetric, so a swap or a missing transpose will show.
    zh: |
      ## 5. 七天后：数值计算

      用纸笔和计算器算出两个 token 的因果注意力，保留四位小数。矩阵写成 `[[a, b], [c, d]]`，只要求第一行的写成 `[a, b]`，被遮住的位置写 `-np.inf` 或 `"-inf"`。误差不超过 0.01 即为正确。这些矩阵不对称，把 Q、K 弄反或漏掉转置，结果都会不同。
  cheat_sheet:
    en: |
      ## 6. Cheat sheet

      $$\text{output} = \operatorname{softmax}\left(\frac{QK^\top}{\sqrt{D}} + M\right) V, \qquad M_{ij} = \begin{cases} 0 & j \le i \\ -\infty & j > i \end{cases}$$

      | Tensor | Shape | Must hold |
      |---|---|---|
      | token ids | B, T | whole numbers below the vocabulary size |
      | X | B, T, C | C = H × D |
      | Q, by head | B, H, Tq, D | as wide as K |
      | K and V, by head | B, H, Tk, D | as many rows in V as in K |
      | scores, weights | B, H, Tq, Tk | weights are not negative, and total 1 along the last axis |
      | output, by head | B, H, Tq, D | as wide as V |
      | a sublayer's result | B, T, C | the shape of its input |

      | If you see | Look first at |
      |---|---|
      | a shape error in a product | the two axes that meet |
      | NaN or inf in the weights | the largest logit, and rows with nothing to read |
      | a loss that is too good to be true | what each position can see |
      | right shapes but nonsense | one element, traced by hand through each change of axes |

      **When you test**, make all sizes differ and avoid symmetric inputs. Fix a tiny input, print one intermediate, assert one property, and make sure that the assertion can fail.
    zh: |
      ## 6. 速查表

      $$\text{output} = \operatorname{softmax}\left(\frac{QK^\top}{\sqrt{D}} + M\right) V, \qquad M_{ij} = \begin{cases} 0 & j \le i \\ -\infty & j > i \end{cases}$$

      | 张量 | shape | 必须满足 |
      |---|---|---|
      | token id | B, T | 小于词表大小的整数 |
      | X | B, T, C | C = H × D |
      | 分头后的 Q | B, H, Tq, D | 与 K 等宽 |
      | 分头后的 K 和 V | B, H, Tk, D | V 与 K 的行数相同 |
      | scores、weights | B, H, Tq, Tk | 权重非负，沿最后一个轴加起来等于 1 |
      | 每个头的输出 | B, H, Tq, D | 与 V 等宽 |
      | 子层的结果 | B, T, C | shape 与子层的输入相同 |

      | 现象 | 先看哪里 |
      |---|---|
      | 矩阵乘法报 shape 错误 | 相乘时对接的那两个轴 |
      | 权重里出现 NaN 或 inf | 最大的 logit，以及是否有整行都被遮住 |
      | loss 低得不正常 | 每个位置能看到什么 |
      | shape 都对，结果却不合理 | 任取一个元素，手工追踪它经过的每次轴变换 |

      **测试时**，让各轴大小互不相同，避免对称的输入。固定一个极小的输入，打印一个中间量，断言一条性质，并确认这条断言确实可能失败。

words:
  set_up: {en: "Set-up: run this cell, and leave it folded", zh: 准备：请运行此单元格，不要展开}
  reread: {en: "Reread:", zh: 回看：}
  any_hint:
    en: Did you give a cause and its effect? Now show it on the smallest example you can.
    zh: 你讲清原因和结果了吗？再用一个尽量小的例子说明一遍。
  checks:
    start:
      en: Fill in your answers above, then run this cell again.
      zh: 请在上面填写答案，然后重新运行此单元格。
    keep_lines:
      en: "Keep one line for each of these names: {names}"
      zh: "以下各项都要保留，每项一行，名称不要改：{names}"
    too_early: {en: "This comes too early. ", zh: 这一步放得太早了。}
    order: {en: The order is right., zh: 顺序正确。}
    name_axes:
      en: Name the axes and give their sizes, as in dict(Tq=17, Tk=19).
      zh: 请写出各轴的名称和大小，例如 dict(Tq=17, Tk=19)。
    axis_names:
      en: Write the shape with the letters B, T, C, H and D, as in "T, C".
      zh: 请用字母 B、T、C、H、D 来写 shape，例如 "T, C"。
    whole_number: {en: Give a whole number., zh: 请填一个整数。}
    not_a_number:
      en: One entry is not a number. Write 2 / sqrt(2) and the like without quotes.
      zh: 其中有一项不是数值。2 / sqrt(2) 这样的算式不要加引号。
    drill:
      en: "Leave the line with drill= as it was: a number from 1 to {count}."
      zh: "drill= 这一行是题组编号（1 到 {count}），请不要改动。"
    numbers:
      en: "This step needs {count} numbers."
      zh: "这一步需要 {count} 个数。"
    mend_first:
      en: Mend this step first; the later ones build on it.
      zh: 请先改正这一步，后面的步骤都以它为基础。

# In the format of quiz.yaml. The build shuffles the options.
self_test:
  - id: practice-token-count
    prompt:
      en: A sentence has six words. What decides how many rows its X has?
      zh: 一句话有六个词。它的 X 有多少行，由什么决定？
    options:
      - text: {en: The pieces that the tokenizer cuts it into, zh: 分词器把它切成了几段}
        explanation:
          en: Each piece is a token and gets a row. A rare word may be cut into several.
          zh: 每一段是一个 token，各占一行。生僻的词可能被切成好几段。
      - text: {en: "The words, since each word is one token", zh: 词的个数，因为一个词就是一个 token}
        explanation:
          en: Tokens are entries of a vocabulary, often parts of words or punctuation marks. Six words can be nine tokens.
          zh: token 是词表里的条目，常常只是词的一部分或一个标点。六个词也可能是九个 token。
        family: token-embedding
      - text: {en: "The model width, since X has to be square", zh: 模型宽度，因为 X 必须是方阵}
        explanation:
          en: The width sets the length of a row. The number of rows changes from sentence to sentence.
          zh: 模型宽度决定的是每一行的长度；行数随句子而变。
        family: shape-axis
  - id: practice-learned-parts
    prompt:
      en: On the way from text to X, what does gradient descent change?
      zh: 在从文本到 X 的过程中，梯度下降改变的是什么？
    options:
      - text: {en: The vectors stored in the embedding table, zh: embedding 表里存放的向量}
        explanation:
          en: They are parameters like any others. The tokenizer and its ids are fixed before the model is trained.
          zh: 它们和其他参数一样参与训练。分词器和 id 在训练模型之前就已经固定。
      - text: {en: "The ids, so that similar words get close ids", zh: id，让意思相近的词得到相近的 id}
        explanation:
          en: Ids are arbitrary labels and never move. Similarity is learned in the vectors.
          zh: id 只是任意的编号，不会改变。词义是否相近，体现在学到的向量里。
        family: token-embedding
      - text: {en: The places where the text is cut, zh: 文本在哪些位置被切开}
        explanation:
          en: Cutting is a discrete rule, settled beforehand. No gradient reaches it.
          zh: 切分是事先定好的离散规则，梯度传不到那里。
        family: token-embedding
  - id: practice-qkv-source
    prompt:
      en: In self-attention over ten tokens, which tokens have a Query, a Key and a Value?
      zh: 对十个 token 做 self-attention 时，哪些 token 有 Query、Key 和 Value？
    options:
      - text: {en: "Each token has all three, computed from its row of X", zh: 每个 token 三者都有，由它在 X 中的那一行算出}
        explanation:
          en: Every token both reads and can be read, so Q, K and V have ten rows each.
          zh: 每个 token 既读取别人，也可能被读取，所以 Q、K、V 各有十行。
      - text: {en: The last has a Query; the others have Keys and Values, zh: 最后一个有 Query，其余的有 Key 和 Value}
        explanation:
          en: All positions are computed at once, and each needs a Query to get an output of its own.
          zh: 所有位置是同时计算的，每个位置都要有 Query 才能得到自己的输出。
        family: qkv-roles
      - text: {en: "None does: Q, K and V are the layer's stored parameters", zh: 都没有：Q、K、V 是这一层保存的参数}
        explanation:
          en: What is stored is the projection matrices. Q, K and V are computed afresh for every input.
          zh: 保存的是投影矩阵。Q、K、V 对每个输入都要重新计算。
        family: qkv-roles
  - id: practice-sizes-agree
    prompt:
      en: For one head of attention to be computable at all, which of these has to hold?
      zh: 要让单头注意力算得出来，下列哪一条必须成立？
    options:
      - text: {en: K and V have the same number of rows, zh: K 和 V 的行数相同}
        explanation:
          en: Keys and Values come in pairs, one pair for each token that can be read.
          zh: Key 和 Value 是成对的，每个可被读取的 token 各有一对。
      - text: {en: Q and K have the same number of rows, zh: Q 和 K 的行数相同}
        explanation:
          en: They need the same width, for the dot product. Three queries can well read eight keys.
          zh: 为了做点积，它们需要的是宽度相同。三个 query 完全可以读取八个 key。
        family: shape-axis
      - text: {en: K and V have the same number of columns, zh: K 和 V 的列数相同}
        explanation:
          en: They often do, but K and V are never multiplied together. V may have any width.
          zh: 它们常常等宽，但 K 和 V 从不直接相乘，V 的宽度可以任意。
        family: qkv-roles
  - id: practice-large-logits
    prompt:
      en: Mathematically, what is the softmax of the row [1000, 1000, 1000, 1000]?
      zh: 从数学上讲，[1000, 1000, 1000, 1000] 这一行的 softmax 是多少？
    options:
      - text: {en: "1/4 each, just as for [0, 0, 0, 0]", zh: "各为 1/4，与 [0, 0, 0, 0] 相同"}
        explanation:
          en: Only the differences within a row matter. A program can use that to stay clear of overflow.
          zh: 起作用的只是一行之内的差值。程序可以利用这一点避免溢出。
      - text: {en: "Undefined, since exp(1000) is infinite", zh: 没有定义，因为 exp(1000) 是无穷大}
        explanation:
          en: exp(1000) is finite, only too large for a float. A NaN here is the program's fault, not the formula's.
          zh: exp(1000) 是有限的，只是浮点数存不下。这里若出现 NaN，问题在程序而不在公式。
        family: softmax-unstable
      - text: {en: "Nearly 1 each, since every score is high", zh: 各自接近 1，因为每个分数都很高}
        explanation:
          en: That is how a sigmoid treats each score alone. In a softmax the scores compete for a total of 1.
          zh: sigmoid 才是这样单独处理每个分数的。在 softmax 中，各个位置分的是同一份总和为 1 的权重。
        family: softmax-formula
  - id: practice-long-mask
    prompt:
      en: You already have the causal mask for 100 tokens. How do you get the one for the first 20?
      zh: 你已经有了 100 个 token 的 causal mask。怎样得到前 20 个 token 的 mask？
    options:
      - text: {en: Keep its first 20 rows and first 20 columns, zh: 保留它的前 20 行和前 20 列}
        explanation:
          en: The pattern depends only on positions, so the top left corner of a long mask is the short one.
          zh: mask 只取决于位置，所以长 mask 的左上角就是短 mask。
      - text: {en: Keep its first 20 rows and all of its columns, zh: 保留它的前 20 行和所有的列}
        explanation:
          en: There are now only 20 keys as well. Both axes of the mask have to fit the scores.
          zh: 现在 key 也只有 20 个。mask 的两个轴都必须与分数对齐。
        family: mask-shape
      - text: {en: Compute it anew from what the 20 tokens say, zh: 根据这 20 个 token 的内容重新计算}
        explanation:
          en: The scores depend on content. The causal mask does not; it is the same for every sentence of that length.
          zh: 依赖内容的是分数。causal mask 与内容无关，长度相同的句子用的是同一个 mask。
        family: causality
  - id: practice-which-width
    prompt:
      en: A layer is 112 wide and has 7 heads. What are its dot products divided by?
      zh: 某一层的宽度是 112，有 7 个头。它的点积应当除以多少？
    options:
      - text: {en: "√16", zh: "√16"}
        explanation:
          en: Each dot product runs over the 112 / 7 = 16 features of one head.
          zh: 每个点积只涉及一个头的 112 / 7 = 16 个特征。
      - text: {en: "√112", zh: "√112"}
        explanation:
          en: No dot product here has 112 terms. Use the width of one head.
          zh: 这里没有任何一个点积有 112 项，应当使用一个头的宽度。
        family: scale
      - text: {en: "√7", zh: "√7"}
        explanation:
          en: That counts the heads. What matters is how many terms one dot product has.
          zh: 这是头的个数。要看的是一个点积里有多少项。
        family: head-roles
      - text: {en: "16", zh: "16"}
        explanation:
          en: The width is the right one, but its square root is missing.
          zh: 宽度找对了，但少了开平方。
        family: scale
  - id: practice-weights-total
    prompt:
      en: One sentence of 11 tokens goes through self-attention with 4 heads. What do all its attention weights add up to?
      zh: 一个含 11 个 token 的句子经过 4 个头的 self-attention。它的全部注意力权重加起来是多少？
    options:
      - text: {en: "44", zh: "44"}
        explanation:
          en: Each of the 4 heads has a softmax of its own for each of the 11 queries, and each totals 1.
          zh: 4 个头各自为 11 个 query 分别做一次 softmax，每一次的总和都是 1。
      - text: {en: "11", zh: "11"}
        explanation:
          en: The heads do not share one budget. Each of them normalises on its own.
          zh: 各个头各自归一化，并不是合起来才等于 1。
        family: head-roles
      - text: {en: "4", zh: "4"}
        explanation:
          en: That would be one softmax over a head's whole table. There is one for each query.
          zh: 这相当于对每个头的整张表做一次 softmax。实际上每个 query 各做一次。
        family: softmax-axis
      - text: {en: "484", zh: "484"}
        explanation:
          en: That is how many weights there are, not their sum.
          zh: 这是权重的个数，不是它们的和。
        family: softmax-formula
  - id: practice-silent-sublayers
    prompt:
      en: Leave LayerNorm aside. If both sublayers of a decoder block returned nothing but zeros, what would the block return?
      zh: 不考虑 LayerNorm。如果一个 Decoder Block 的两个子层都只返回 0，这个 Block 会返回什么？
    options:
      - text: {en: "Its input, just as it came in", zh: 原样返回输入}
        explanation:
          en: The residual path carries the input past each sublayer, which only has to learn a correction.
          zh: residual 连接让输入绕过每个子层，子层只需要学习一个修正量。
      - text: {en: "Zeros, in the shape of its input", zh: 与输入 shape 相同的全零张量}
        explanation:
          en: That would be so if a sublayer replaced its input. The residual path goes around it.
          zh: 如果子层的结果取代了输入，才会这样。但 residual 连接会把输入原样加回来。
        family: residual
      - text: {en: "Its input, doubled twice", zh: 输入的 4 倍（翻倍两次）}
        explanation:
          en: The input is passed on once at each sublayer, not added to itself.
          zh: 在每个子层处，输入只是被传递一次，并不会与自己相加。
        family: residual
  - id: practice-longer-input
    prompt:
      en: A decoder block is given a sentence twice as long. Which of its learned matrices have to grow?
      zh: 给一个 Decoder Block 输入两倍长的句子。它学到的矩阵中，哪些必须变大？
    options:
      - text: {en: None of them has to grow, zh: 都不需要变大}
        explanation:
          en: Their sizes depend on widths alone, and the same matrices serve every position.
          zh: 它们的大小只取决于宽度，同一组矩阵用于所有位置。
      - text: {en: The attention weights, zh: 注意力权重}
        explanation:
          en: They do grow, but despite the name they are not learned. They are computed for each input.
          zh: 注意力权重确实会变大。不过它虽然叫“权重”，却不是学到的参数，而是根据每个输入现算的。
        family: block-roles
      - text: {en: "The Q, K and V projections", zh: Q、K、V 的投影矩阵}
        explanation:
          en: Q, K and V get more rows, but the matrices that produce them map features to features.
          zh: Q、K、V 的行数会增加，但产生它们的矩阵只是把特征映射到特征。
        family: qkv-roles

# The backs of the oral cards: something to test an answer against, never the answer.
hints:
  oral_1:
    en: In a library search, what would the request, the catalogue entry and the book each be? What would go wrong if one text had to serve as all three?
    zh: 在图书馆找书时，检索词、目录条目和书本身各对应什么？如果同一段文字必须同时充当三者，会有什么问题？
  oral_2:
    en: Write the numbers 1 to 6 in two rows, and apply each of the three. After which can you still find all six? In what order do you read them?
    zh: 把 1 到 6 写成两行，分别做这三种操作。哪些操作之后还能找到这六个数？读出来的顺序又怎样？
  oral_3:
    en: Draw the table for two readers and five tokens to read. Point to any cell, and say in one sentence what its number means.
    zh: 假设有两个 token 要读取另外五个 token，画出它们的分数表。任指一格，用一句话说出这个数的含义。
  oral_4:
    en: Add up 4 random numbers, then 400. What do you expect of the two totals, and what would a softmax make of numbers like those?
    zh: 先把 4 个随机数相加，再把 400 个相加。你预计两个总和有什么不同？softmax 遇到这样的数会怎样？
  oral_5:
    en: Take a row of three scores and try both orders by hand. What is left in the row each time? Can the hidden score still affect it?
    zh: 取一行三个分数，两种顺序各手算一遍。每次这一行最后剩下什么？被遮住的分数还会影响它吗？
  oral_6:
    en: Three people each mix a drink from the same five bottles. How many drinks are there, and where did the five go? Now say it in tensors.
    zh: 三个人用同样的五瓶饮料各调一杯。最后有几杯？“五”去哪儿了？再用张量的语言说一遍。
  oral_7:
    en: Imagine a model with only one of the two, then with only the other. Name something that each could not do, and say why.
    zh: 设想模型只保留其中一个，再设想只保留另一个。各举一件它做不到的事，并说明原因。
  oral_8:
    en: List every step for one head and for several, side by side. Which lines differ? In which list would you rather look for a bug, and why?
    zh: 把单头和多头的每一步并排列出来。哪几行不同？你更愿意在哪一份里找 bug，为什么？

drills:
  # Day 1, in the right order. Students see the stages in alphabetical order, and may write T for
  # Tq or Tk.
  flow:
    tokenize:
      title: {en: cut the texts into token ids, zh: 把文本切成 token id}
      shape: [B, T]
      why_here: {en: It works on the raw text., zh: 它处理的是原始文本。}
      hint:
        en: An id is a single number, so there is no feature axis yet.
        zh: 一个 id 只是一个数，此时还没有特征轴。
    embed:
      title: {en: turn ids and positions into X, zh: 由 id 和位置得到 X}
      shape: [B, T, C]
      why_here: {en: It needs ids to look up., zh: 先有 id 才能查表。}
      hint:
        en: Every token of every sentence now has a vector as wide as the model.
        zh: 每个句子的每个 token 现在都有一个与模型等宽的向量。
    project:
      title: {en: "compute Q, K and V (give Q's shape)", zh: 算出 Q、K、V（写 Q 的 shape）}
      shape: [B, Tq, C]
      why_here: {en: "Projections act on vectors, not on text or ids.", zh: 投影作用于向量，而不是文本或 id。}
      hint:
        en: The heads are still packed together in one axis.
        zh: 此时各个头还没有拆开，都在同一个轴里。
    split_heads:
      title: {en: reshape and transpose (give Q's shape), zh: reshape 并 transpose（写 Q 的 shape）}
      shape: [B, H, Tq, D]
      why_here:
        en: What is split is the projected tensors, so that each head can draw on all of X.
        zh: 被拆分的是投影之后的张量，这样每个头都能用到 X 的全部特征。
      hint:
        en: Each head should end up as a matrix, in the last two axes, with a row per token.
        zh: 拆分后，每个头应是由最后两个轴构成的矩阵，每个 token 占一行。
    score:
      title: {en: take scaled dot products, zh: 计算缩放点积}
      shape: [B, H, Tq, Tk]
      why_here: {en: Each head needs its own Q and K first., zh: 每个头先要有自己的 Q 和 K。}
      hint:
        en: In each head, every token meets every token, and the features are summed away.
        zh: 在每个头里，每个 token 都与每个 token 比较，特征轴被求和消去。
    mask:
      title: {en: hide the future, zh: 遮住未来位置}
      shape: [B, H, Tq, Tk]
      why_here: {en: "It hides pairs of tokens, so it needs a table of pairs.", zh: mask 作用在分数表上，所以要先算出分数。}
      hint:
        en: Masking overwrites some entries and removes none.
        zh: mask 只改写一些元素，不会删掉任何元素。
    softmax:
      title: {en: turn scores into weights, zh: 把分数变成权重}
      shape: [B, H, Tq, Tk]
      why_here:
        en: The scores have to be in their final form. What still has to happen to them?
        zh: 要等分数全部处理完才能做这一步。想一想，分数还差哪一步处理？
      hint:
        en: There is one weight for every score.
        zh: 每个分数对应一个权重。
    mix_values:
      title: {en: apply the weights to V, zh: 用权重汇总 V}
      shape: [B, H, Tq, D]
      why_here: {en: It needs the finished weights., zh: 它需要已经算好的权重。}
      hint:
        en: The heads are still apart, and each token gets one vector in each of them.
        zh: 各个头仍是分开的，每个 token 在每个头里得到一个向量。
    merge_heads:
      title: {en: join the heads and project, zh: 合并各个头并做输出投影}
      shape: [B, Tq, C]
      why_here: {en: Each head has to finish reading first., zh: 每个头都要先完成自己的读取。}
      hint:
        en: The head axis goes back into the width.
        zh: H 轴与 D 轴重新合成一个轴。
    add_residual:
      title: {en: add attention's result to X, zh: 把 attention 的结果加回 X}
      shape: [B, T, C]
      why_here: {en: It needs attention's complete result., zh: 它需要 attention 的完整结果。}
      hint:
        en: A sum has the shape of its terms.
        zh: 逐元素相加不改变 shape。
    ffn:
      title: {en: "the FFN, with its own residual", zh: FFN 及其 residual 连接}
      shape: [B, T, C]
      why_here:
        en: It is the second sublayer, and starts when the first is complete.
        zh: 它是第二个子层，要等第一个子层全部完成。
      hint:
        en: The next block has to be able to take this as its input.
        zh: 下一个 Block 要能把它当作输入。

  # Day 7. Tq and Tk of 10 or more, and a negative entry in Q or K, keep these apart from every
  # graded variant.
  rounds:
    - sizes: {B: 4, Tq: 10, Tk: 13, H: 2, D: 8}
      tokens: {Q: [[1, 3], [-1, -1]], K: [[-1, 1], [2, 1]], V: [[0, -2], [5, 3]]}
    - sizes: {B: 3, Tq: 16, Tk: 11, H: 7, D: 5}
      tokens: {Q: [[3, -1], [0, 3]], K: [[1, 0], [2, -1]], V: [[4, -1], [1, 3]]}
