literal_enums: true
docstrings_on_attributes: true
post_hooks: []
class_overrides:
  # Its field `group` would clash with a variable of the same name.
  Group: { class_name: GroupTotal, module_name: group_total }
