# InteraXon Muse, through muselsl or BlueMuse. Its stamps may be in Unix time, which needs no setting.
recognise: {name: Muse*, labels: [TP9, AF7, AF8, TP10]}
lasting_source_id: true
note: It has no electrode where the P300 is strong, so expect slow typing or none.
