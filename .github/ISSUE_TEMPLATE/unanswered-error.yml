name: An error with no answer
description: A PyTorch or Hugging Face error that knownfix doesn't know, or answers wrongly.
title: "No answer: "
labels: [unanswered]
body:
  - type: markdown
    attributes:
      value: >-
        This issue will be public, so read everything before you post it. The chat's report hides
        what looks like a key, a password, a user name or an e-mail address, but it can miss some,
        and nothing is hidden in what you paste yourself. If a key gets posted, revoke it: an edit
        leaves it in the issue's history.
  - type: textarea
    id: error
    attributes:
      label: The error
      description: The whole traceback as text, or the chat's report. Take out anything private.
      render: text
    validations:
      required: true
  - type: textarea
    id: versions
    attributes:
      label: Versions
      description: The output of `python -m torch.utils.collect_env`, or of `pip list`.
      render: text
    validations:
      required: true
  - type: textarea
    id: code
    attributes:
      label: The code that fails
      description: The shorter, the sooner it becomes an entry. Take out keys and passwords.
      render: python
  - type: input
    id: answer
    attributes:
      label: What knownfix said
      placeholder: No match, or the id of the entry that didn't help
  - type: textarea
    id: fix
    attributes:
      label: What fixed it, if anything has
      description: A link to a thread about the error helps too.
