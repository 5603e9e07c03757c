literal_enums: true
docstrings_on_attributes: true
post_hooks: []
