# The written answers of independent students, model-written, in the notation of code.yaml. For each
# question, a student takes three or four of its points, in any order.
rules:
  check: [Check, I would check, Make sure, Verify, "First see", Look at, Confirm, We should test, It is worth asking, I'd want to know]
  if: [whether, that, if]
  aside:
    - ""
    - ""
    - " «I|We|My lab partner|A friend» «hit|ran into|got stuck on|lost an hour to» «this|exactly that|something like it» «last week|in the lab|in another course|while doing section four»."
    - " «A|One|Some» «tiny|small|toy|hand-made» «example|input|case» «shows|reveals|exposes» «it|the bug|the problem» «quickly|at once|right away|easily»."
    - " «This|That|It» is «probably|likely|usually|in my view» the «most common|first|easiest|sneakiest» «cause|thing to miss|culprit|reason»."
    - " «Printing|Logging|Plotting|Asserting on» «the intermediate|each step|the array|a slice» «helps|settles it|is enough|would tell us»."
  查: [检查, 先看, 确认, 我会先确认, 需要排查, 要看一下, 可以验证, 首先核对]
  否: [是否, 是不是, 有没有]
  余:
    - ""
    - ""
    - "«我|我们组|室友»«上次|做实验时|写作业时|之前»«就遇到过|也踩过|就卡在»«这个问题|这个坑|这里»。"
    - "«用|构造|随便造»一个«很小的|简单的|手算得出的»«例子|输入|矩阵»«就能|马上能|应该可以»«看出来|发现问题|定位»。"
    - "«这|这一点|这种情况»«大概|往往|我觉得»是«最常见的|最容易忽略的|最隐蔽的»«原因|地方|错误»。"
en:
  - - "@check @if «Q and K|the queries and keys|both operands|the two inputs» «have|share|end in|agree on» «the same last dimension|one feature size|an equal width D|a matching inner size»«|, «since|because|as» «matmul contracts it|that is what gets summed|the dot product needs it»»."
    - "@check @if «K|the key matrix|the second operand» «is transposed|was flipped|got swapped|has been permuted» «on the last two axes|properly|before multiplying|with swapaxes»«|; «.T|a plain transpose» «reverses everything|moves the batch too|breaks on 3D arrays»»."
    - "«Maybe|Perhaps|It could be that|Possibly» «Tq and Tk|the two lengths|query count and key count» «are mixed up|were confused|got exchanged» «somewhere|in a reshape|when building the mask|earlier in the code»."
    - "«The head axis|The heads dimension|H» «should|has to|needs to» «come|sit|be moved» «before T|ahead of the tokens|next to batch» «in both tensors|for broadcasting to work|prior to the product»."
    - "«Print|Write down|Dump|Inspect» «the shapes|every shape|Q.shape and K.shape» «just before|right above|at» «the failing line|the matmul|the crash» «and compare them|to see which is odd|and read the error message»."
  - - "@check @if «softmax|the normalisation|the division» «runs|is taken|is applied|goes» «along the last axis|over keys|row by row|on axis -1»«|, «not|rather than|instead of» «down columns|over queries|axis 0»»."
    - "«If|When|In case» «the mask|masking» «is applied|happens|gets multiplied in» «after softmax|too late|on the probabilities», «some mass is lost|rows add up to less than one|nothing renormalises them|the early rows come out small»."
    - "«A row|Some query|Any line» «that is fully masked|with only -inf|where nothing is visible» «gives|produces|ends up as|turns into» «NaN|zero over zero|garbage»«|, so «look for that|guard against it|count the allowed keys»»."
    - "«Large|Huge|Very big» «scores|logits|values» «overflow|blow up|become inf» «in exp|when exponentiated|» «unless|if we forget that|except when» «the max is subtracted|we shift them first|they are centred»."
    - "@check @if «keepdims|keepdims=True|the reduced axis» «is set|was kept|is there», «or|otherwise|else» «broadcasting divides by the wrong sums|the denominator lines up wrongly|we divide columns»."
  - - "@check @if «the labels|targets|y» «are shifted|are offset|start later» «by one|one step|a single position»«|, «or|otherwise» «the model only copies|it learns the identity|the task is trivial»»."
    - "«The model|The network|Each position» «may|might|can probably» «see|peek at|attend to» «future tokens|the answer|what comes next» «during training|while it trains|under teacher forcing» «because|if|when» «the mask is missing|the triangle is upside down|causal is off»."
    - "«Compare|Contrast|Line up» «what a position sees|the context|the inputs» «in training|at train time» «and|with|against» «generation|inference|decoding», «they should match|any gap is a leak|looking for differences»."
    - "«Change|Perturb|Replace» «the last token|a later word|the end of the sequence» and «watch|see|test» @if «earlier outputs|the first logits|previous predictions» «move|stay put|are affected»."
    - "«A loss|Training loss|A curve» «near zero|that low|that drops in a few steps» «is suspicious|smells of leakage|is too good to be true» «for language|on real text|to me»."
  - - "@check @if «the output projection|W_o|the final linear layer» «maps|brings|projects» «back to C|to the model width|into the size of x»«|, «since|because» «H times D may differ|the heads can be narrower»»."
    - "«The batch and token axes|B and T|The leading dimensions» «must|should|have to» «be preserved|stay in order|remain untouched»«|; «a squeeze|some pooling|a stray transpose» «would break the sum|ruins that|could drop one»»."
    - "«Someone|The author|My classmate» «may have|could have|probably» «used|written|called» «concatenate|hstack|a concat» «instead of|in place of|where they meant» «plus|addition|an elementwise sum»."
    - "«Heads|The separate heads|Attention outputs» «need|have» to be «merged|joined|flattened» «first|before adding|beforehand», «or the array is still 4D|otherwise there is an extra axis|else ranks differ»."
    - "«Print|Compare|Assert on» «both shapes|x.shape and the branch's shape|the two operands» «at the plus sign|before the skip connection|on that line»."
  - - "@check @if «we transpose|axes are swapped|T is moved forward» «before the reshape|prior to flattening|ahead of merging»«|, «or|otherwise» «tokens get scrambled|rows mix different positions|the memory order is wrong»»."
    - "«With|For|Given» «square weights|equal lengths|Tq equal to Tk», «a transposed matrix|summing over the wrong axis|using columns» «still fits|raises no error|goes unnoticed» «but is wrong|yet means something else|silently»."
    - "«W_o|The output matrix|The last projection» «might be|could be|is possibly» «skipped|transposed|applied on the wrong side»«|, «which shapes cannot show|and nothing complains»»."
    - "«Fill|Label|Build» «the input|each head|a tensor» with «arange|distinct numbers|recognisable values» and «trace|follow|track» «where they land|one token|each entry» «by eye|through the code|afterwards»."
    - "«The residual|The skip path|x» «may be|can get» «misaligned|broadcast|shifted» «against the result|by one position|across the batch»."
zh:
  - - "@查 «Q 和 K|两个矩阵|query 与 key»的«最后一维|特征维度|D»@否«相等|一样|对得上»«|，«因为|毕竟»«点积要在这一维上求和|矩阵乘法要求内维相同»»。"
    - "«K|第二个矩阵|key»«需要|应该|必须»«转置|交换|调换»«最后两个轴|后两维|倒数两维»«|，«直接用 .T|整体转置»«会把 batch 也翻过去|在三维时就错了|会打乱所有维度»»。"
    - "«也许|可能|有可能»是«Tq 和 Tk|两个序列长度|查询数和键数»«写反了|弄混了|在 reshape 时搞错了»«|，«取不同的长度试试|让它们不相等就能暴露»»。"
    - "«多头的时候|有多个 head 时|分头之后»，«head 维|H 这一轴»«要|得|应当»«放在 T 前面|挪到序列维之前|紧跟 batch»。"
    - "«在报错那一行之前|相乘之前|出错的地方»«打印|输出|记录»«两者的形状|所有 shape|各自的维度»«对比一下|逐个核对|看哪个不对»。"
  - - "@查 «softmax|归一化»@否«沿最后一维|按行|对 key 方向»«做的|进行|计算»«|，«而不是按列|axis 很容易写成 0»»。"
    - "«如果|假如|要是»«mask|掩码|遮挡»«放在 softmax 之后|加得太晚|直接乘在概率上»，«每行的和就小于一|会丢掉一部分权重|前几行就不够了»。"
    - "«某一行|有的 query»«全被遮住|全是负无穷|一个 key 都看不到»«时|的话»«会得到|就会出现|结果是» «NaN|零除以零»。"
    - "«分数|logits|输入»«太大|数值很大|过大»«会让 exp 溢出|会变成 inf|导致上溢»，«要先减最大值|应该先平移|需要做稳定化处理»。"
    - "«求和时|算分母时»«漏了|没写|忘记» keepdims，«广播方向就错了|会除到别的行上|结果会错位»。"
  - - "@查«标签|label|目标序列»@否«错开一位|向后移了一格|比输入晚一步»«|，«否则|不然»«模型只是在复制输入|任务就太简单了»»。"
    - "«训练时|训练阶段|teacher forcing 下»«模型|每个位置»«可能|也许|大概»«看到了未来|偷看了答案|能读到后面的词»，«说明|原因是»«没加 mask|三角方向反了|causal 没打开»。"
    - "«对比|比较»«训练和生成|训练与推理»«两种情况下|时»«可见的上下文|模型的输入»«是否一致|有什么差别»。"
    - "«改动|替换|扰动»«最后一个 token|后面的词»，«观察|看看»«前面的输出|之前位置的预测»«会不会变|是否受影响»。"
    - "«loss|损失»«低得离谱|几步就接近零|降得太快»«本身就很可疑|多半是信息泄漏|不太正常»。"
  - - "@查«输出投影|W_o|最后的线性层»@否«把维度变回 C|映射回模型宽度|和 x 的宽度一致»。"
    - "«batch 和 token 两个轴|前面的维度|B 与 T»«不能丢|要保持原来的顺序|必须保留»«|，«squeeze|池化|多余的转置»«会破坏它们|都可能出问题»»。"
    - "«可能|也许|说不定»把«相加|加法|逐元素求和»«写成了|误用成|换成了»«拼接|concat»«|，«宽度就翻倍了|维度自然对不上»»。"
    - "«各个头|多头的结果»«要先|得先|应该先»«合并|拼回去|展平»«再相加|才能做残差»«|，«不然还是四维|否则多出一个轴»»。"
    - "«在加号两边|做残差之前»«分别打印|对比|断言»«形状|两个张量的 shape»。"
  - - "«合并多头|merge|reshape»«之前|前»@否«先转置|先交换了 H 和 T|调整了轴的顺序»«|，«否则|不然»«不同 token 会混在一起|数据顺序就乱了»»。"
    - "«当|如果»«权重是方阵|Tq 等于 Tk|两个长度相同»«时|»，«转置了|求和方向错了|用反了»«也不会报错|形状照样对|很难发现»。"
    - "«输出矩阵|W_o|最后的投影»«可能|也许»«被漏掉了|乘反了|多转置了一次»。"
    - "«用|拿» «arange|各不相同的数|带编号的数据»«作输入|填满张量»，«追踪|观察|跟着看»«每个元素去了哪里|第一个 token 的位置»。"
    - "«残差|跳连|原输入»«可能|有可能»«没对齐|被意外广播|错了一位»。"
# What a copier puts in place of a word.
synonyms:
  {check: inspect, make: be, verify: confirm, confirm: verify, would: will, should: must, must: should,
   because: since, since: because, wrong: incorrect, same: identical, before: ahead of, maybe: perhaps,
   large: big, small: little, shapes: dimensions, axis: dimension, axes: dimensions, may: might,
   print: show, tokens: words, the: this, whether: if, if: whether, model: network, rows: lines,
   last: final, first: initially, could: may, probably: likely, still: also, otherwise: or else,
   检查: 查看, 确认: 核实, 可能: 或许, 是否: 是不是, 如果: 倘若, 需要: 得, 应该: 应当, 否则: 不然,
   打印: 输出, 之前: 以前, 问题: 毛病, 形状: 尺寸, 维度: 轴, 最后: 末尾, 模型: 网络, 一个: 某个}
