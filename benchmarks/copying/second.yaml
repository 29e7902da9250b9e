# The written answers of the second class, model-written after the weights were settled.
#
# A student puts three of a question's `points` into `frames`. `own` holds answers in one student's
# own words, each with the same answers as a copier reworded them.
frames:
  en:
    - "My guess: {}."
    - "One suspect is that {}, so that gets ruled out early."
    - "I'd start by asking if {}."
    - "It can happen that {}."
    - "Do not forget the case where {}!"
    - "Then there is the chance that {}; a breakpoint would tell."
    - "{} (seen this on the forum)"
    - "The TA mentioned that sometimes {}."
    - "Less likely, but {}."
    - "Hypothesis - {}. Easy to test."
    - "What if {}? Worth two minutes."
    - "Another lead would be that {}."
  zh:
    - "我猜是{}。"
    - "嫌疑之一：{}，这个要先排除。"
    - "第一反应是问问自己，会不会{}。"
    - "有时候{}。"
    - "别忘了还有一种情形，就是{}！"
    - "再就是{}，打个断点就知道了。"
    - "{}（论坛上见过）"
    - "助教提到过，偶尔会{}。"
    - "概率不大，不过也可能{}。"
    - "假设{}，验证起来不难。"
    - "万一{}呢？值得花两分钟。"
    - "另一条线索是{}。"
points:
  en:
    - [the inner sizes disagree, nobody transposed the keys, the batch got flipped by .T, heads sit behind tokens, the projections have different widths, a squeeze dropped an axis, V was passed where K belongs]
    - [we normalise down the columns, zeros are written in afterwards, an entire row is hidden, exp hits infinity, the sum lost its axis, dropout is still on, half precision rounds badly]
    - [targets equal the inputs, the future is visible, the triangle points the other way, padding dominates the loss, the prompt is built differently at test time, the data is memorised, positions restart when sampling]
    - [the last linear layer is absent, the heads are still apart, it concatenates rather than adds, time and batch were exchanged, the hidden size changed midway, something pooled over tokens, the bias has an odd length]
    - [reshape ran without a transpose, the weighted sum uses the wrong index, W_o is back to front, the skip is off by one, heads come back in another order, broadcasting hides a size of one, Q and K traded places]
  zh:
    - [内维大小不一致, 没人给 key 做转置, batch 被 .T 翻到了后面, 头排在了词的后面, 两个投影宽度不同, squeeze 挤掉了一个轴, 把 V 当成 K 传了进去]
    - [按列做了归一化, 事后才把权重置零, 整整一行都被藏住, 指数算到了无穷大, 求和把轴弄丢了, dropout 还开着, 半精度舍入太厉害]
    - [目标和输入一模一样, 未来的词是可见的, 三角形朝向反了, 填充位主导了损失, 测试时提示的拼法不同, 数据被背下来了, 采样时位置从头编号]
    - [少了最后那个线性层, 各头还没合到一起, 做的是拼接而非求和, 时间轴和批次轴对调了, 隐藏维度中途变了, 某处对词做了池化, 偏置的长度不对]
    - [没转置就直接 reshape, 加权求和用错了下标, W_o 前后颠倒, 跳连差了一格, 头的次序被打乱, 广播掩盖了长度为一的轴, Q 和 K 互换了位置]
own:
  - answers:
      - Honestly the traceback already tells you most of it, because NumPy quotes the two core dimensions that clash. I would copy those numbers onto paper and label each one as batch, length or width. If the clash is between a length and a width, somebody forgot to flip the keys. If both are widths, the two projection matrices were created with different output sizes.
      - I like to feed in a matrix of zeros, since then every visible key deserves an equal share and I can predict the totals in my head. When the top row adds to a third, masking came too late. When the columns look perfect instead, the axis argument is the villain. NaN anywhere means a row had nothing left to look at.
    reworded:
      - Frankly the traceback tells you most of it already, since NumPy quotes the two core dimensions which clash. I'd write those numbers on paper and mark each one as batch, length or width. When both are widths, the projection matrices were made with different output sizes. When the clash is between a length and a width, someone forgot to flip the keys.
      - I prefer to feed in a matrix of zeros, because then each visible key gets an equal share and I can predict the totals mentally. If the top row sums to a third, masking came too late. If the columns look perfect instead, the axis argument is to blame. A NaN anywhere means that a row had nothing left to see.
  - answers:
      - 其实报错信息里已经写明了冲突的两个维度，我习惯把它们抄在纸上，逐个标注是批次、长度还是宽度。如果打架的是长度和宽度，那就是忘了翻转键矩阵；如果两边都是宽度，说明两个投影层建的时候输出大小就没统一。最后再数一数轴的个数，防止哪里被悄悄压扁。
      - 我喜欢先喂一个全零矩阵，这样每个看得见的键都该平分权重，心算就能知道答案。要是第一行加起来只有三分之一，那是遮挡做晚了；要是反而每一列都很完美，罪魁祸首就是轴参数。只要冒出非数值，就表示某一行已经没东西可看了。
    reworded:
      - 报错信息其实已经写明了冲突的两个维度，我一般把它们记在纸上，挨个标注是批次、长度还是宽度。若两边都是宽度，说明两个投影层创建时输出大小就没有统一；若打架的是长度和宽度，那便是忘记翻转键矩阵。最后数一下轴的个数，以防哪里被悄悄压扁。
      - 我通常先输入一个全零矩阵，这样每个能看见的键都应该平分权重，心算便能得出答案。如果第一行加起来仅有三分之一，就是遮挡做晚了；如果每一列反而都很完美，问题就出在轴参数。一旦冒出非数值，就说明某一行已经没有东西可看。
