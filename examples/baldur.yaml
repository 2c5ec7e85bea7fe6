id: evt-2023-baldur
title:
  en: Baldur writes Isabelle proofs whole, and mends the ones that fail
  zh-CN: Baldur 一次写出完整的 Isabelle 证明，并修补未通过的证明
dates:
  event: '2023-03-08'
  last_updated: '2026-09-11'
claim:
  en: Together with Thor, Baldur proves 65.7% of a test set of 6,336 theorems.
verification:
  evidence_level: E2
  status: paper_released
  history:
  - date: '2023-03-08'
    status: paper_released
    evidence_level: E2
    note:
      en: The preprint appeared.
      zh-CN: 预印本发布。
sources:
- id: preprint
  type: paper
  title: 'Baldur: Whole-Proof Generation and Repair with Large Language Models'
  url: https://arxiv.org/abs/2303.04910
  primary: true
  published_date: '2023-03-08'
  accessed_at: '2026-09-11'
- id: talk
  type: other
  title: The paper's page at ESEC/FSE 2023
  url: https://2023.esec-fse.org/details/fse-2023-research-papers/2/Baldur-Whole-Proof-Generation-and-Repair-with-Large-Language-Models
  primary: false
  published_date: '2023-12-06'
  accessed_at: '2026-09-11'
artifacts: []
