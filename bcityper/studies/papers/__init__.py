"""The experiments of the two papers that bcityper implements. `catalogue.STUDIES` names them all."""
