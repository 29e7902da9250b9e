group_differs:
  en: >-
    Your group shares one result here, but its members' marks differ, so they are not shown.
    Ask your instructor for your own marks.
  zh: 小组成员在这里共用一份成绩，但各人的人工评分不同，因此暂不显示。请向老师询问你本人的分数。
rows_disagree:
  en: >-
    The marks list you more than once, with different marks, so none are shown.
    Please tell your instructor.
  zh: 评分表中有多行对应你，且分数不一致，因此暂不显示。请告知老师。
returned_notebook:
  en: Below is the notebook that was graded, without its outputs. Cell numbers do not count this cell.
  zh: 以下是参与评分的 notebook（不含运行输出）。文中的单元格编号不包括本单元格。

# Split workbooks
guide: {en: Guide, zh: 说明}
hearings: {en: Oral, zh: 口答}
how_to_mark:
  en: >-
    Type your name in the yellow cell above. On the other worksheets, fill in the yellow cells and
    change no others. Students read your comments. A row with several students is one answer that
    they all gave, and its mark and comment go to each. A blank cell is not a 0. Save as .xlsx.
  zh: 请在上方黄色单元格填写你的姓名。在其他工作表中只填写黄色单元格，其余内容请勿改动。评语对学生可见。一行中有多名学生时，表示他们的作答完全相同，该行的分数和评语对每个人都生效。留空不等于 0 分。请保存为 .xlsx。
prompt: {en: Question, zh: 题目}
checklist: {en: Checklist, zh: 评分要点}
model_answer: {en: Model answer, zh: 参考答案}
marks_allowed: {en: "Mark: {shares}", zh: "评分：{shares}"}
no_answer: {en: No written answer, zh: 没有文字作答}
picture:
  en: A picture, which cannot be shown here
  zh: 此处有一张图片，无法显示
figure:
  en: A picture, which the marking page shows
  zh: 此处有一张图片，请在评分页面查看
