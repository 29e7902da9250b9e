# What the judge says of any course's answers. A course's own `messages.yaml` can reword an entry
# under the same key. A cause's key is its family, a full stop and the mistake.

family.interface: {en: The contract is broken, zh: 不符合接口约定}
family.hard-coded: {en: The result is built in, zh: 结果被写死}
family.weak-assertion: {en: A check that proves nothing, zh: 检查发现不了错误}
family.shape-axis: {en: "A wrong size, axis or order", zh: shape 的大小、轴或顺序错误}
family.unknown: {en: Cause not identified, zh: 原因未能确定}

label.input: {en: Smallest input that shows it, zh: 能暴露问题的最小输入}
label.found: {en: What came out, zh: 你的结果}
label.expected: {en: Expected, zh: 应有的结果}

label.afterwards: {en: The input after the call, zh: 调用之后的输入}

between.sentences: {en: " ", zh: ""}
between.items: {en: ", ", zh: 、}
name: {en: "`{name}`", zh: "`{name}`"}
name.in_cell: {en: "`{name}` (cell {cell})", zh: "`{name}`（第 {cell} 个单元格）"}
place.cell_and_line: {en: "Cell {cell}, `{line}`", zh: "第 {cell} 个单元格的 `{line}`"}
place.line: {en: "`{line}`", zh: "`{line}`"}
place.none: {en: In your code, zh: 你的代码中}

# Slips. Students see these before publication, so none may hint at a key. Each is one line.
slip.syntax: {en: "{place}: syntax error: {message}.", zh: "{place}：语法错误（{message}）。"}
slip.wide:
  en: "{place}: syntax error: {character} is not an ASCII character, which Python needs here. Switch your input method to English and type it again."
  zh: "{place}：语法错误。{character} 是全角或特殊字符，代码中只能用半角符号。请切换到英文输入法重新输入。"
slip.import:
  en: "{place}: `{module}` is not there during grading, which offers only the standard library, NumPy, matplotlib and pytest."
  zh: "{place}：评分环境中没有 `{module}`，只有标准库、NumPy、matplotlib 和 pytest。"
slip.not_required:
  en: "{place}: `{module}` is not there during grading, which offers only the standard library, this assignment's libraries and the files that you hand in."
  zh: "{place}：评分环境中没有 `{module}`，只有标准库、本次作业用到的库和你一并提交的文件。"
slip.not_installed:
  en: "{place}: the grader has `{module}`, but this Python does not. Run `%pip install {module}` to try your code here."
  zh: "{place}：评分环境中有 `{module}`，但你的 Python 还没有安装。请先运行 `%pip install {module}`。"
slip.undefined: {en: "{place}: `{name}` is not defined.", zh: "{place}：`{name}` 没有定义。"}
slip.unquoted:
  en: "{place}: Python reads {name} as a variable, which is not defined. Put a letter in quotes: `\"{name}\"`."
  zh: "{place}：Python 把 {name} 当成了未定义的变量。选项字母要加引号：`\"{name}\"`。"
slip.missing:
  en: "`{name}` is not defined. Its cell may have been deleted or turned into Markdown."
  zh: "没有找到 `{name}`。定义它的单元格可能被删除或改成了 Markdown。"
slip.renamed:
  en: "`{name}` is not defined, but cell {cell} defines `{similar}`. Keep the given name."
  zh: "没有找到 `{name}`，但第 {cell} 个单元格定义了 `{similar}`。请使用题目给定的名字。"
slip.compared:
  en: "{place}: `==` compares, and gives `{name}` no value. Assign it with one `=`."
  zh: "{place}：`==` 是比较，不会给 `{name}` 赋值。赋值请用一个 `=`。"
slip.called_from: {en: "That was called from cell {cell}.", zh: "这是由第 {cell} 个单元格调用的。"}
slip.blank: {en: "{name} is not answered yet.", zh: "{name}还没有作答。"}
slip.unwritten:
  en: "{name} is not written yet. Replace the `...` with your code."
  zh: "{name}还没有写。请把 `...` 换成你的代码。"
slip.no_return:
  en: "{name} returns nothing. It must give its result back with `return`."
  zh: "{name}没有返回值。请用 `return` 返回结果。"
slip.no_function: {en: "{name} must be a function. Define it with `def`.", zh: "{name}必须是函数，请用 `def` 定义。"}
slip.rebound:
  en: "{place}: this replaces {names}, which your answers need as it was before. The grader uses the values at the end of the notebook, so choose another name here."
  zh: "{place}：这一句覆盖了 {names}，而你的答案需要它原来的值。评分以 notebook 运行结束时的值为准，请在这里换个名字。"
slip.raised: {en: "{place}: {error}.", zh: "{place}：{error}。"}
slip.values: {en: "There, `{values}`.", zh: "此时 `{values}`。"}
slip.timeout:
  en: "{place}: stopped because it ran too long. Look for a loop that never ends."
  zh: "{place}：运行超时，已被终止。请检查是否有死循环。"
slip.memory: {en: "{place}: stopped because it used too much memory.", zh: "{place}：占用内存过多，已被终止。"}
slip.too-large:
  en: "{place}: stopped because it made too many files or threads, or files too large."
  zh: "{place}：创建的文件或线程超出限制，已被终止。"
slip.crashed: {en: "{place}: it ended or crashed Python.", zh: "{place}：Python 在这里退出或崩溃了。"}
advice.similar: {en: "Did you mean `{similar}`?", zh: "是不是想写 `{similar}`？"}
advice.similar_in_cell:
  en: "Cell {cell} defines `{similar}`; make the two names agree."
  zh: "第 {cell} 个单元格定义的是 `{similar}`，请统一两处的拼写。"
advice.import: {en: Import it first., zh: 请先 import。}
advice.define:
  en: Correct the name, or define it in a code cell that runs earlier.
  zh: 请改正这个名字，或在更早运行的代码单元格中定义它。
advice.own_file:
  en: If it is a file of your own, copy its code into the notebook.
  zh: 如果这是你自己的文件，请把其中的代码复制到 notebook 里。
advice.f_string:
  en: Grading may use Python 3.10, where the braces of an f-string can hold neither its own kind of quote nor a backslash.
  zh: 评分环境可能是 Python 3.10，f-string 的花括号内不能使用与外层相同的引号，也不能有反斜杠。
advice.torch:
  en: "In NumPy, `dim=` is `axis=`, `keepdim=` is `keepdims=`, `a.transpose(-2, -1)` is `a.swapaxes(-2, -1)`, and `a.masked_fill(where, value)` is `np.where(where, value, a)`."
  zh: "在 NumPy 中，`dim=` 写作 `axis=`，`keepdim=` 写作 `keepdims=`，`a.transpose(-2, -1)` 写作 `a.swapaxes(-2, -1)`，`a.masked_fill(where, value)` 写作 `np.where(where, value, a)`。"

# PyTorch's ways on NumPy's arrays.
interface.habit_dim:
  en: "`dim=` and `keepdim=` are PyTorch's keywords, and PyTorch is not used here. NumPy's are `axis=` and `keepdims=`."
  zh: "`dim=` 和 `keepdim=` 是 PyTorch 的写法，这里不用 PyTorch。NumPy 中对应的是 `axis=` 和 `keepdims=`。"
interface.habit_masked_fill:
  en: "`masked_fill` is PyTorch's, and PyTorch is not used here. In NumPy, `a.masked_fill(where, value)` is `np.where(where, value, a)`."
  zh: "`masked_fill` 是 PyTorch 的写法，这里不用 PyTorch。在 NumPy 中，`a.masked_fill(where, value)` 写作 `np.where(where, value, a)`。"
interface.habit_methods:
  en: "That is PyTorch's way, and PyTorch is not used here. NumPy has `a.shape[-1]` for `a.size(-1)`, `np.expand_dims` for `unsqueeze`, `transpose` for `permute`, `astype` for `float()` and `bool()`, and functions such as `np.exp(a)` and `np.concatenate`. What it lacks, you write yourself."
  zh: "这是 PyTorch 的写法，这里不用 PyTorch。在 NumPy 中，`a.size(-1)` 写作 `a.shape[-1]`，`unsqueeze` 用 `np.expand_dims`，`permute` 用 `transpose`，`float()`、`bool()` 用 `astype`，其余多是 `np.exp(a)`、`np.concatenate` 这样的函数。NumPy 没有的函数需要自己写。"
interface.habit_transpose:
  en: "Unlike PyTorch's, NumPy's `transpose` takes a new order for all of the axes, so it fits only one number of axes, and `transpose(-2, -1)` leaves a matrix as it is. To exchange two axes of any array, use `swapaxes`, as in `a.swapaxes(-2, -1)`."
  zh: "与 PyTorch 不同，NumPy 的 `transpose` 要给出全部轴的新顺序，所以只适用于固定的轴数，而且 `transpose(-2, -1)` 不会改变矩阵。要交换任意数组的两个轴，请用 `swapaxes`，例如 `a.swapaxes(-2, -1)`。"

# Calls that gave nothing. `{name}` is the function.
failure.cell: {en: "See cell {cell}.", zh: "见第 {cell} 个单元格。"}
failure.missing: {en: "There is no function `{name}`.", zh: "找不到函数 `{name}`。"}
failure.timeout:
  en: "`{name}` ran out of time. Look for a loop that never ends."
  zh: "`{name}` 运行超时，请检查是否有不会结束的循环。"
failure.memory: {en: "`{name}` ran out of memory.", zh: "`{name}` 耗尽了内存。"}
failure.crashed: {en: "`{name}` made Python exit or crash.", zh: "`{name}` 使 Python 退出或崩溃。"}
failure.too-large:
  en: "`{name}` handed over more data than the grader accepts."
  zh: "`{name}` 传出的数据超过了评分程序的上限。"
failure.skipped:
  en: "`{name}` was not run, because earlier code had to be stopped."
  zh: "由于之前的代码被强制停止，`{name}` 没有运行。"

# The contract. From `batch` on, the key is the kind of input that fails when plain ones pass.
interface.stopped: {en: "`{name}` does not finish on a valid input.", zh: "`{name}` 在合法输入上无法运行完。"}
interface.raises: {en: "`{name}` fails on a valid input.", zh: "`{name}` 在合法输入上出错。"}
interface.changes_input:
  en: "`{name}` changes the array that it is given. Operators such as -= and /= write into the caller's array; make a new one."
  zh: "`{name}` 修改了传入的数组。-=、/= 之类的运算会直接写入调用者的数组，请改为生成新数组。"
interface.shares_result:
  en: "A later call of `{name}` changes the result of an earlier one, so the calls share an array. Each call must make its own."
  zh: "后一次调用 `{name}` 改变了先前返回的结果，说明多次调用共用了同一个数组。每次调用都应生成自己的数组。"
interface.rounded:
  en: "`{name}`, or a function that it calls, rounds its numbers. Return them in full, and round only when you print."
  zh: "`{name}` 或它调用的函数对数值做了舍入。请返回完整的数值，只在打印时舍入。"
interface.single_precision:
  en: "`{name}`, or a function that it calls, works in less than double precision, which loses digits that large inputs need. Stay in float64."
  zh: "`{name}` 或它调用的函数使用了低于双精度的浮点数，输入较大时有效数字不够。请保持 float64。"
interface.result:
  en: "`{name}` does not return a result of the type and shape asked for."
  zh: "`{name}` 返回值的类型或 shape 不符合要求。"
interface.not_finite:
  en: "`{name}` gives NaN or infinity on a valid input. Look for an overflow or a division by 0."
  zh: "`{name}` 在合法输入上得到了 NaN 或无穷大。请检查是否发生了溢出或除以 0。"
interface.batch:
  en: "`{name}` is right on one example, but does not handle leading batch axes. Count axes from the end: `.T`, `len` and `shape[0]` assume that there are no others."
  zh: "`{name}` 对单个样本是对的，但不能处理前面的 batch 轴。请从最后一轴倒着数：`.T`、`len` 和 `shape[0]` 都假定没有别的轴。"
interface.unequal:
  en: "`{name}` works only when sizes happen to be equal."
  zh: "`{name}` 只在各尺寸恰好相等时才正确。"
interface.long:
  en: "`{name}` goes wrong on a long input."
  zh: "输入较长时 `{name}` 出错。"
interface.empty:
  en: "`{name}` goes wrong on an empty input."
  zh: "输入为空时 `{name}` 出错。"
interface.default:
  en: "`{name}` is right when every argument is given, but one of its defaults is not the stated one."
  zh: "给出全部参数时 `{name}` 是对的，但某个参数的默认值与题目要求不符。"
interface.integers:
  en: "`{name}` goes wrong on integer arrays, which cannot hold a fraction. Convert to float first."
  zh: "输入为整数数组时 `{name}` 出错：整数数组存不下小数。请先转换为浮点数。"
interface.rank:
  en: "`{name}` is right only for a certain number of axes, and must handle any. Count axes from the end, and do not unpack a shape into a fixed number of sizes."
  zh: "`{name}` 只在轴数固定时才正确，而它应能处理任意轴数。请从最后一轴倒着数，不要把 shape 拆成固定个数的变量。"
interface.single:
  en: "`{name}` goes wrong when an axis has length 1. Such an axis is kept like any other."
  zh: "某个轴长度为 1 时 `{name}` 出错。长度为 1 的轴也要照常保留。"
hard-coded.constant:
  en: "`{name}` returns the same result for different inputs. It must compute the result from its arguments."
  zh: "`{name}` 对不同的输入返回同样的结果。结果必须由参数算出。"
unknown.wrong:
  en: "`{name}` is wrong on this input, and the grader cannot tell why. Print each step on it, and compare with a calculation by hand."
  zh: "`{name}` 在这个输入上结果不对，评分程序无法判断原因。请用它逐步打印中间量，并与手算结果比较。"

# The student's own checks and probes.
check.never_calls:
  en: "`{name}` does not call the function that it is given, so it proves nothing about it. Build an input, call the argument, and assert."
  zh: "`{name}` 没有调用传给它的函数，因此证明不了任何事。请构造输入、调用传进来的函数，再写断言。"
check.rejects_right:
  en: "`{name}` rejects a right implementation."
  zh: "`{name}` 对正确的实现也报错了。"
check.too_weak:
  en: "`{name}` accepts right implementations, but also wrong ones. It let through: {bugs}."
  zh: "`{name}` 接受正确的实现，但也放过了错误的实现：{bugs}。"
check.never_objects:
  en: It never objected at all. Choose an input on which such a bug shows, and use `assert` on the result; printing or returning False rejects nothing.
  zh: 它对任何实现都没有报错。请选择能暴露这类错误的输入，并对结果使用 `assert`；打印或返回 False 都不算拒绝。
check.nan:
  en: The wrong one gave NaN, and every comparison with NaN is false, so a test such as `if error > 1e-6` lets it pass. Assert what must be true, as with `np.isfinite`.
  zh: 错误的实现给出了 NaN，而任何与 NaN 的比较都为假，所以 `if error > 1e-6` 这样的判断会把它放过去。请直接断言应当成立的性质，例如用 `np.isfinite`。
check.fails_first:
  en: "`{name}` fails before it calls the function that it is given."
  zh: "`{name}` 还没调用传入的函数就出错了。"
check.signature:
  en: "The function that it is given is `{signature}`, with exactly these keywords."
  zh: "传入的函数是 `{signature}`，关键字参数只能用这几个名字。"
check.dtype:
  en: The right implementations return float64, whatever they are given.
  zh: 无论输入是什么类型，正确的实现都返回 float64。
check.own_function:
  en: "`{name}` may rely on your own function, or on a value computed with it, so mend that function first."
  zh: "`{name}` 可能依赖你自己的函数或由它算出的值，请先修正该函数。"
kept.not_numbers:
  en: "`{name}` must be an array of numbers, as your function returns it."
  zh: "`{name}` 必须是你的函数返回的数值数组。"
kept.own_function:
  en: These values come from your function, so run their cell again once it is mended.
  zh: 这些数值来自你的函数，修正函数后请重新运行该单元格。
unknown.kept:
  en: "{names} must hold what your `{name}` returns for the input that the question names, in that order. Check the call, and that nothing changes them afterwards."
  zh: "{names} 应依次保存你的 `{name}` 在题目指定输入上的返回值。请检查调用方式，以及之后是否改动了它们。"
probe.unwritten: {en: "`{name}` is not written.", zh: "`{name}` 还没有写。"}
probe.not_run: {en: "`{name}` could not be run.", zh: "`{name}` 无法运行。"}
probe.right: {en: the right version, zh: 正确的版本}
probe.caught:
  en: "It accepts the right version and catches {caught} of {planted} planted bugs."
  zh: "它放行了正确的版本；植入的 {planted} 个 bug 中，它发现了 {caught} 个。"
probe.silent: {en: It prints no intermediate value., zh: 它没有打印任何中间量。}
values.unreadable:
  en: The values asked for cannot be read. Check their type and shape.
  zh: 无法读取题目要求的数值，请检查它们的类型和 shape。

# Answers that are values.
title.quiz: {en: "Question {number}", zh: "第 {number} 题"}
at: {en: "{names}: {cause}", zh: "{names}：{cause}"}
yours: {en: "Your {name}", zh: "你的 {name}"}
right: {en: "The right {name}", zh: "正确的 {name}"}
quiz.asked: {en: "{title}: {prompt}", zh: "{title}：{prompt}"}
quiz.chosen: {en: "You chose {letter}: “{option}”", zh: "你选了 {letter}：“{option}”"}
quiz.void:
  en: This question was voided after the exam, so everyone gets its points.
  zh: 本题在考后作废，所有人均得满分。
quiz.accepted:
  en: After the exam, your option was accepted too, and it earns full points. What follows is the original explanation.
  zh: 经考后复核，你的选项也算对，得满分。以下是原有的解析。
quiz.key: {en: "The answer is {letter}: “{option}”", zh: "正确答案是 {letter}：“{option}”"}

# Problems of form. Students see these before publication, so none may hint at a key.
form.unreadable:
  en: "{place} cannot be read as an answer. {problem}"
  zh: "{place}的格式无法识别。{problem}"
form.letter:
  en: "Give exactly one of the letters {letters}, in quotes."
  zh: "请只填 {letters} 中的一个字母，并加上引号。"
form.count:
  en: Give one whole number.
  zh: 请填一个整数。
form.shape:
  en: Give a dict from axis names to whole numbers, with the axes in order.
  zh: 请按轴的顺序写一个 dict：键是轴名，值是整数。
form.axis-names:
  en: "{name} does not name all of its axes, so it can earn half at most. Write a dict whose keys are among {axes}, with the axes in order."
  zh: "{name}没有写全轴名，最多只能得一半分。请按轴的顺序写成 dict，键从 {axes} 中选取。"
form.entry:
  en: "One entry is not a number. {form}"
  zh: "其中有一项不是数值。{form}"
form.number: {en: Give one number., zh: 请填一个数。}
form.list:
  en: Give a list of {count} numbers.
  zh: 请写成含 {count} 个数的列表。
form.matrix:
  en: Give {shape} numbers, as a list of rows.
  zh: 请按行写成嵌套列表，大小为 {shape}。
form.row:
  en: Give the {count} numbers of the first row, as a list.
  zh: 请把第一行的 {count} 个数写成列表。

# Why a shape is wrong.
sizes-only:
  en: The sizes are right. The other half of the points is for naming the axes.
  zh: 各轴大小正确。另一半分数要求写出轴名。
shape-axis.replaced:
  en: "{one} stands where {other} belongs. Say what each axis counts at this step."
  zh: "该写 {other} 的地方写成了 {one}。想一想这一步每个轴各代表什么。"
shape-axis.swapped:
  en: "{one} and {other} are swapped. The order of the axes is part of the shape."
  zh: "{one} 与 {other} 的位置颠倒了。轴的顺序也是 shape 的一部分。"
shape-axis.order:
  en: The axes are the right ones, in the wrong order. Reshape splits an axis where it stands; each transpose swaps two axes.
  zh: 轴都对，但顺序不对。reshape 只在原位拆分一个轴；每次 transpose 交换两个轴。
shape-axis.missing:
  en: "The {one} axis is missing. An axis goes only when it is summed over or merged into another."
  zh: "缺少 {one} 轴。一个轴只有被求和消去或并入其他轴时才会消失。"
shape-axis.extra:
  en: "There is no {one} axis at this step. Ask which axis is summed over or merged here."
  zh: "这一步不应有 {one} 轴。想一想这里哪个轴被求和消去或合并了。"
shape-axis.size:
  en: "The size of {one} is not the given one. Check it against the numbers in your notebook."
  zh: "{one} 的大小与题目给定的不符，请对照 notebook 中的数字。"
shape-axis.wrong:
  en: The sizes or the axes are not those of this step. Start from the step before, and ask which axis is split, moved or summed away.
  zh: 大小或轴与这一步不符。请从上一步出发，想一想哪个轴被拆分、移动或求和消去。
shape-axis.added:
  en: The sizes are added up. The number of elements is their product.
  zh: 把各轴大小加在了一起。元素总数应是它们的乘积。
shape-axis.uncounted:
  en: "The count lacks the factor {one}."
  zh: "计数时漏乘了 {one}。"
shape-axis.wrong-count:
  en: This is not the product of the sizes of the axes.
  zh: 这个数不等于各轴大小的乘积。

# Steps of a derivation.
carried:
  en: "Carried forward: this is done right from your own {origin}, so the mistake there costs nothing more."
  zh: "过程分：这一步由你自己的 {origin} 正确推出，前面的错误不重复扣分。"
rounded:
  en: "Carried forward: this is done right from your own rounded numbers. Keep four decimals to stay closer."
  zh: 过程分：这一步由你自己舍入后的数值正确推出。保留四位小数会更准确。
unknown.zeros:
  en: All zeros is not an attempt, so nothing is carried forward from it.
  zh: 全零不算有效作答，由它推出的后续步骤也不得分。
unknown.repeated:
  en: One answer for every step is not an attempt, so nothing is carried forward from it.
  zh: 每一步都填同一个答案不算有效作答，由它推出的后续步骤也不得分。
unknown.step:
  en: This matches no usual mistake, so check the arithmetic.
  zh: 结果不对，可能是算错了，请再检查一遍。
