# What the public checks say, beside the judge's messages.

# The kinds of input. A course adds its own as `case.<kind>` or `case.<function>.<kind>`.
case.plain: {en: a plain input, zh: 普通输入}
case.default: {en: a call that leaves out the optional arguments, zh: 省略可选参数的调用}
case.axis: {en: another axis, zh: 指定其他轴的调用}
case.rank: {en: another number of axes, zh: 轴数不同的输入}
case.batch: {en: leading batch axes, zh: 带 batch 轴的输入}
case.unequal: {en: sizes that differ, zh: 各尺寸不相等的输入}
case.single: {en: an axis of length 1, zh: 某个轴长度为 1 的输入}
case.long: {en: a long axis, zh: 某个轴很长的输入}
case.empty: {en: an empty input, zh: 空输入}
case.integers: {en: integer arrays, zh: 整数数组}
case.extreme: {en: very large numbers, zh: 数值很大的输入}

public.fails: {en: "`{name}` fails on {case} ({call}).", zh: "`{name}` 未通过的情形：{case}（{call}）。"}
public.shaped: {en: "`{name}` of shape {shape}", zh: "`{name}` 的 shape 为 {shape}"}
public.value: {en: "`{entry}` is {found}, and should be {expected}.", zh: "`{entry}` 是 {found}，应为 {expected}。"}
public.some_entries: {en: "Some entries of `{entry}` are wrong.", zh: "`{entry}` 中有部分元素不对。"}
public.waits:
  en: "This needs a right `{name}`. Make `grader.check(\"{name}\")` pass first."
  zh: "这一项需要正确的 `{name}`。请先让 `grader.check(\"{name}\")` 通过。"
public.try_it: {en: "To try that input in a cell: `{call}`", zh: "可在单元格中用这个输入调试：`{call}`"}
public.test: {en: "{test} fails. {reason}", zh: "{test} 未通过。{reason}"}
public.not_run:
  en: "`{name}` is not defined. Run its cell; if that shows an error, mend the error first."
  zh: "`{name}` 还没有定义。请先运行它所在的单元格；如果那里报错，先改正错误。"
public.no_question: {en: "There is no such question. Use one of: {questions}.", zh: "没有这道题。可用的名字：{questions}。"}

passed.tests: {en: "{question}: all public tests passed.", zh: "{question}：公开测试全部通过。"}
passed.form:
  en: "{question}: the form is fine. This does not say whether the answer is right."
  zh: "{question}：格式正确。这里只检查格式，不代表答案正确。"
passed.probe:
  en: "{question}: it calls its argument. Whether it is a good probe is for the marker to say."
  zh: "{question}：探针调用了传入的函数。写得好不好，由助教评判。"

final.passed:
  en: ✓ Nothing is missing, and your code passes. Of answers on paper, only the form was checked.
  zh: ✓ 没有漏答，代码检查全部通过。客观题和推导题只检查了格式，不代表答案正确。
final.passed_but_for_writing:
  en: ✓ Your code passes. Of answers on paper, only the form was checked.
  zh: ✓ 代码检查全部通过。客观题和推导题只检查了格式，不代表答案正确。
final.failed: {en: "✗ Not ready to hand in:", zh: "✗ 还不能提交，请先处理："}
final.affects: {en: "Affects: {names}.", zh: "影响：{names}。"}
final.remarks: {en: "Also worth a look:", zh: "另外请留意："}
final.unfinished:
  en: Run afresh, the notebook did not get to its end. Remove what crashes Python, takes minutes or fills the memory.
  zh: 从头重新运行时，notebook 没能运行完。请删去会使 Python 崩溃、耗时数分钟或占满内存的代码。
final.unwritten: {en: "No written answer for: {titles}.", zh: "以下题目还没有文字作答：{titles}。"}
final.unwritten_in_file:
  en: "The saved file has no written answer for: {titles}. If you have written it, save, and run this cell again."
  zh: "已保存的文件中，以下题目还没有文字作答：{titles}。如果已经写了，请先保存，再重新运行本单元格。"
final.only_picture:
  en: "Your marker sees a picture only if it is pasted into the cell. Check that, or type your answer for: {titles}."
  zh: "助教只能看到直接粘贴到单元格里的图片。请确认这一点，或改用文字回答：{titles}。"
final.no_file:
  en: No saved copy matches what has run here, so written answers were not checked. Save, restart the kernel and run all cells.
  zh: 没有找到与当前运行内容一致的已保存文件，因此没有检查文字作答。请先保存，再重启内核并运行全部单元格。
final.own_modules:
  en: "You MUST upload {files} with it, since your code imports that. Or copy its code into a cell."
  zh: "你的代码导入了 {files}，必须把它一起上传，或者把其中的代码复制到单元格里。"
final.older_numpy:
  en: "This was checked with NumPy {version}, but the grader has NumPy 2, which refuses some older code. Run `%pip install -U numpy`, restart, and check again."
  zh: "本次检查用的是 NumPy {version}，而评分环境是 NumPy 2，个别旧写法会出错。请运行 `%pip install -U numpy`，重启内核后再检查一次。"
final.mend: {en: "Mend these, save, and run this cell again.", zh: 改好并保存后，请重新运行本单元格。}
final.upload: {en: "Save once more, and upload {file}.", zh: "请再保存一次，然后上传 {file}。"}
final.unsaved:
  en: "Your latest changes are NOT SAVED yet. Save now, and then upload {file}."
  zh: "最近的修改还没有保存！请现在保存，然后上传 {file}。"
final.upload_any: {en: "Save now, and upload this notebook's .ipynb file.", zh: 请现在保存，然后上传本 notebook 的 .ipynb 文件。}
final.download:
  en: Choose File → Download → Download .ipynb, and upload that file.
  zh: 请选择“文件 → 下载 → 下载 .ipynb”，然后上传该文件。
