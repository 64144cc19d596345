name: edgetts
