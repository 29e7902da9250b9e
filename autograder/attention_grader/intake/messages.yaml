no_files:
  en: The submission holds no files. Upload your notebook (the .ipynb file).
  zh: 没有收到任何文件。请上传你的 notebook（.ipynb 文件）。
no_notebook:
  en: >-
    No notebook was found, only {files}. Upload the notebook itself (the .ipynb file; in Colab,
    File > Download > Download .ipynb). A PDF, a web page or a .py file cannot be graded.
  zh: 没有找到 notebook，只找到 {files}。请上传 notebook 本身（.ipynb 文件；在 Colab 中选“文件 > 下载 > 下载 .ipynb”）。PDF、网页和 .py 文件无法评分。
empty_file:
  en: "{file} is empty. Save your notebook, then upload the .ipynb file again."
  zh: "{file} 是空的。请先保存 notebook，再重新上传 .ipynb 文件。"
damaged_notebook:
  en: >-
    {file} is damaged or was cut short, so Jupyter could not open it either. Upload a copy that
    does open: download or save it again from where you worked, or look for an earlier save in the
    folder .ipynb_checkpoints beside it.
  zh: "{file} 已损坏或不完整，Jupyter 也打不开。请上传一份能正常打开的文件：可以从你做作业的环境重新下载或保存，也可以到同目录下的 .ipynb_checkpoints 文件夹里找之前保存的版本。"
conflict_in_file:
  en: >-
    {file} holds the markers of a Git merge conflict, from line {line} on, so Jupyter cannot open
    it either. Make a copy, then open the file in a text editor. At each conflict keep one of the
    two versions, and delete the lines that begin with `<<<<<<<`, `=======` and `>>>>>>>`. Check
    in Jupyter that your answers are there, and upload it again.
  zh: "{file} 从第 {line} 行起有 Git 合并冲突留下的标记，Jupyter 也打不开。请先备份，再用文本编辑器打开：每处冲突只保留一个版本，并删掉以 `<<<<<<<`、`=======`、`>>>>>>>` 开头的行。在 Jupyter 中确认答案都在之后，再重新上传。"
not_a_notebook:
  en: >-
    {file} is not a Jupyter notebook inside; renaming a PDF, a web page or a script does not make
    it one. Upload the .ipynb file that Jupyter, VS Code or Colab saves.
  zh: "{file} 实际上不是 Jupyter notebook（PDF、网页或脚本只改后缀名是不行的）。请上传 Jupyter、VS Code 或 Colab 保存的 .ipynb 文件。"
not_utf8:
  en: >-
    {file} is not saved as UTF-8, as a notebook must be; a text editor may have changed it. Upload
    the .ipynb file as Jupyter, VS Code or Colab saves it.
  zh: "{file} 不是 UTF-8 编码，可能被文本编辑器改动过。请上传 Jupyter、VS Code 或 Colab 直接保存的 .ipynb 文件。"
not_a_file:
  en: "{file} is a link or a special file, which is never opened. Upload the .ipynb file itself."
  zh: "{file} 是链接或特殊文件，评分程序不会打开它。请上传 .ipynb 文件本身。"
cannot_open:
  en: "{file} could not be opened ({reason}). Upload the .ipynb file again."
  zh: "无法打开 {file}（{reason}）。请重新上传 .ipynb 文件。"
damaged_zip:
  en: "{file} could not be unpacked: the zip is damaged or was cut short. Upload the .ipynb file itself."
  zh: "无法解压 {file}：压缩包已损坏或不完整。请直接上传 .ipynb 文件。"
encrypted_zip:
  en: "{file} is locked with a password. Upload the .ipynb file itself, or a zip without a password."
  zh: "{file} 设有密码。请直接上传 .ipynb 文件，或不带密码的 zip。"
other_archive:
  en: "{file} is packed in a format that cannot be opened here. Upload the .ipynb file itself, or an ordinary zip."
  zh: "{file} 的压缩格式不受支持。请直接上传 .ipynb 文件，或普通的 zip。"

notebook_too_big:
  en: "{file} is larger than the limit of {limit} MB. Clear its outputs, save, and upload the .ipynb file again."
  zh: "{file} 超过了 {limit} MB 的大小上限。请清除所有输出并保存，再重新上传 .ipynb 文件。"
too_much_output:
  en: "The outputs stored in {file} are too large to read. Clear them, save, and upload the .ipynb file again."
  zh: "{file} 中保存的输出太多，无法读取。请清除所有输出并保存，再重新上传 .ipynb 文件。"
too_many_cells:
  en: "{file} has more cells than the limit of {limit}. Delete those you do not need, and upload the .ipynb file again."
  zh: "{file} 的单元格数量超过了 {limit} 个的上限。请删除不需要的单元格，再重新上传 .ipynb 文件。"
too_much_source:
  en: "The code and text in {file} are larger than the limit of {limit} MB. Remove pasted data, and upload the .ipynb file again."
  zh: "{file} 中的代码和文字超过了 {limit} MB 的上限。请删除粘贴进去的数据，再重新上传 .ipynb 文件。"
too_many_notebooks:
  en: The notebooks in the submission hold more code and text than the limit of {limit} MB. Upload only this assignment's .ipynb file.
  zh: 所提交的各个 notebook 的代码和文字合计超过了 {limit} MB 的上限。请只上传本次作业的 .ipynb 文件。
upload_too_big:
  en: Unpacked, the submission is larger than the limit of {limit} MB. Upload only the .ipynb file and any .py file that it imports.
  zh: 提交的文件解压后超过了 {limit} MB 的大小上限。请只上传 .ipynb 文件和它导入的 .py 文件。
too_many_files:
  en: The submission has more files than the limit of {limit}. Upload only the .ipynb file and any .py file that it imports.
  zh: 提交的文件数量超过了 {limit} 个的上限。请只上传 .ipynb 文件和它导入的 .py 文件。
too_many_entries:
  en: >-
    {file} has more entries than the limit of {limit}, counting folders and hidden files such as
    .git. Upload only the .ipynb file and any .py file that it imports.
  zh: "{file} 中的条目（包括文件夹和 .git 等隐藏文件）超过了 {limit} 个的上限。请只上传 .ipynb 文件和它导入的 .py 文件。"
nested_too_deep:
  en: The submission has zips nested inside zips, deeper than the limit of {limit}. Upload the .ipynb file itself.
  zh: 提交的压缩包层层嵌套，超过了 {limit} 层的上限。请直接上传 .ipynb 文件。

other_assignment:
  en: >-
    {file} seems to belong to another assignment: it is not the {name} notebook, and was not
    graded. Upload the {name} notebook that you filled in.
  zh: "{file} 不是 {name} 的 notebook，可能是别的作业，因此没有评分。请上传你填写好的 {name} notebook。"
other_variant:
  en: >-
    {file} is variant {found} of {name}, but this assignment is variant {expected}, with other
    questions and numbers, so it was not graded. Fill in and upload the notebook handed out for
    this assignment, or ask your instructor.
  zh: "{file} 是 {name} 的第 {found} 套题，而本次作业是第 {expected} 套，题目和数值不同，因此没有评分。请填写并上传本次作业发放的 notebook，或联系老师。"
other_draw:
  en: >-
    {file} is from another edition of {name} variant {expected}, with other questions or numbers,
    so it was not graded. Fill in and upload the notebook handed out for this assignment, or ask
    your instructor.
  zh: "{file} 来自 {name} 第 {expected} 套题的另一个版本，题目或数值不同，因此没有评分。请填写并上传本次作业发放的 notebook，或联系老师。"
unknown_variant:
  en: >-
    {file} does not say which variant it is, and the variants have different questions and numbers,
    so it was not graded. Put your answers into the notebook that you were given and upload that, or
    ask your instructor.
  zh: "{file} 没有标明是第几套题，而各套的题目和数值不同，因此没有评分。请把答案填入发给你的 notebook 后重新上传，或联系老师。"
tie:
  en: >-
    Several notebooks hold different answers to this assignment: {files}. None was graded, because
    it is not clear which you mean. Upload only that one .ipynb file.
  zh: 有多个 notebook 都写了本次作业的答案，且内容不同：{files}。无法判断应以哪个为准，因此都没有评分。请只上传你要提交的那一个 .ipynb 文件。

chosen:
  en: "{file} was graded. Also found, and not graded: {others}."
  zh: 本次评分以 {file} 为准，{others} 未参与评分。
mixed_variants:
  en: Some cells come from another variant of this assignment. All answers were checked against variant {expected}.
  zh: 部分单元格来自本作业的另一套题。所有答案均按第 {expected} 套题评分。
other_name:
  en: >-
    This notebook's first cell calls it {other}, and it was graded as {name}. If it is another
    assignment's, upload your {name} notebook.
  zh: 这个 notebook 的第一个单元格写的是 {other}，但它是按 {name} 评分的。如果它属于另一份作业，请上传你的 {name} notebook。
unstamped:
  en: This notebook does not say which variant it is. Its answers were checked against variant {expected}.
  zh: 这个 notebook 没有标明是第几套题。答案按第 {expected} 套题评分。
helpers_left_out:
  en: "Your code could not use these files, which are too large, too many or unreadable: {files}."
  zh: 以下文件过大、过多或无法读取，你的代码无法使用它们：{files}。
conflict_in_cell:
  en: >-
    The notebook holds the markers of a Git merge conflict, first in cell {cell}. At each conflict
    keep one of the two versions, delete the lines with `<<<<<<<`, `=======` and `>>>>>>>`, and
    upload it again.
  zh: notebook 里有 Git 合并冲突留下的标记，第一处在第 {cell} 个单元格。请在每处冲突只保留一个版本，删掉含 `<<<<<<<`、`=======`、`>>>>>>>` 的行，再重新上传。
only_picture:
  en: Your answer to “{question}” is only a picture, which your marker cannot see. Type the answer, or paste a picture of at most {size} MB into the cell, and upload the notebook again.
  zh: “{question}”的回答只有图片，而批改时看不到这张图。请把答案打成文字，或把不超过 {size} MB 的图片直接粘贴到单元格里，再重新上传。
partly_picture:
  en: Your answer to “{question}” holds a picture that your marker cannot see. Only pictures of at most {size} MB that are pasted into a cell, or saved under one, reach them. Mend that, and upload the notebook again.
  zh: “{question}”的回答里有一张批改时看不到的图片。只有粘贴到单元格里或保存在单元格输出中、且不超过 {size} MB 的图片才能看到。请修改后重新上传。
found_elsewhere:
  en: "*Nothing is written under this question. This text stands elsewhere in the notebook:*"
  zh: "*本题下方没有作答。以下文字位于 notebook 的其他位置：*"
